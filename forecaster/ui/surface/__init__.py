"""The Error surface page."""
