"""The user's document, its history and its file."""
