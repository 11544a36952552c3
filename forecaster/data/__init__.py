"""From files to dated series."""
