"""Builds the application that needs no Python. `python -m installer` runs it all."""
