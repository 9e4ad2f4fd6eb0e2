"""Turns tidy sources into what the models read: eras, matches with their context, squads."""
