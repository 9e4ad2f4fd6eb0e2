"""Forecasts from stored ratings: the one path for the nightly tables, the API and the site."""
