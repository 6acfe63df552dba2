"""Fell, Nechaev, Cabrio and Gandon (2018), "Lyrics Segmentation": its models, and its tables."""
