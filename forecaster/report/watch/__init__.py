"""The watchlist and its archive, as tables, as a desk sheet and as JSON."""
