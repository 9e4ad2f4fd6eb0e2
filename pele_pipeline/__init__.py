"""Ratings and forecasts for men's international football."""
