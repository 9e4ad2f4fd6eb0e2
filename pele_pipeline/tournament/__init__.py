"""Tournaments: definitions, tiebreakers and the simulator."""
