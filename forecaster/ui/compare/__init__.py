"""The Compare page: named runs, overlaid."""
