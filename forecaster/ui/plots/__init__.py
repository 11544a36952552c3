"""What the plots of all pages share."""
