"""Showing a song: on a terminal, as a picture and as HTML."""
