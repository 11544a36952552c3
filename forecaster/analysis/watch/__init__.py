"""The watchlist: its rows, their forecasts each morning, and the archive of those."""
