"""Messages for the user, on standard error."""

import sys

from songform.display.captions import printable


def say(message: str) -> None:
    """One line, in which a user's own words cannot act as commands to the terminal."""
    sys.stderr.write(printable(message) + "\n")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
