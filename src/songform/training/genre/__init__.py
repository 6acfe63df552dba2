"""The default genre model's network and recipe."""
