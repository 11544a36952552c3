"""Exporting reports, plots and tables."""
