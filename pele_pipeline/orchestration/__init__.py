"""Wires the steps as Dagster assets, checks, jobs and schedules. No logic lives here."""
