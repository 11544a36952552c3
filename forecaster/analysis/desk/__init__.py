"""Contracts on a rate: their conventions and dates, what the market expects, and their value."""
