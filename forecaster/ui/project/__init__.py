"""Saving, autosave, recovery and notes in the window."""
