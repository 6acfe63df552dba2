"""The default structure model's network and recipe."""
