"""A seeded, simulated football history, written in the upstream formats."""

MARKER = "SIMULATED"  # a file in the made-up mirror, which keeps it out of any real lake
