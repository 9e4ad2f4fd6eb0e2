"""How good the forecasts are: scoring rules, back-tests, rivals and odds."""
