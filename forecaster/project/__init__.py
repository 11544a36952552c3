"""The user's document and its history."""
