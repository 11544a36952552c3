"""Interest-rate forecasts from bootstrapped networks, clustered in weight space."""
