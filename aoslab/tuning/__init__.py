"""`aos tune`: search for a better setting on some problems, and measure its gain on others."""
