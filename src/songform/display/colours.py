"""One colour a label, the same on a terminal, in a picture and on a page.

These are the Okabe-Ito colours, made to stay apart for colour-blind readers, with a light grey for
black. Some are faint on white and some on black, so they fill shapes and never colour text.
"""

COLOURS = {
    "intro": "#56b4e9",
    "verse": "#0072b2",
    "pre-chorus": "#f0e442",
    "chorus": "#e69f00",
    "post-chorus": "#d55e00",
    "bridge": "#009e73",
    "outro": "#cc79a7",
    "interlude": "#cccccc",
}
UNLABELLED = "#666666"
SIMILARITY = "#7361e0"
"""Two equal lines in a matrix. It is no label's colour, and shows on white as on black."""
SIMILARITY_GAMMA = 2
"""Unrelated lines share a quarter of their letters, which must not look like a repeat."""


def colour_of(label: str | None) -> str:
    return COLOURS.get(label or "", UNLABELLED)


def ink_on(label: str | None) -> str:
    """Black or white: the one that can be read on a label's colour."""
    return "#ffffff" if colour_of(label) in (COLOURS["verse"], UNLABELLED) else "#000000"
