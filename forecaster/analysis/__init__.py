"""From a series and settings to members, clusters and densities."""
