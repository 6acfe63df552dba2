"""What the commands that work on a corpus share: options, reading it, and showing tables of scores."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from songform.cli.messages import say

if TYPE_CHECKING:
    from songform.evaluation.corpus import Example
    from songform.evaluation.tables import Table

_NAMED_SKIPS = 5


def _settings(context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} has no value: write NAME=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


settings = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_settings,
    help="Change one of the recipe's own settings.",
)
parent_genres = click.option(
    "--parent-genres",
    "parents",
    is_flag=True,
    help='Map the corpus\'s genres, such as "trap" or "blues rock", to the nine parent genres.',
)


def read(path: Path, *, parents: bool = False) -> list[Example]:
    """Read a corpus, and say on standard error which songs were left out."""
    from songform.errors import InputError
    from songform.evaluation.corpus import read_corpus

    skipped: list[InputError] = []
    songs = read_corpus(path, parents=parents, on_skip=skipped.append)
    for error in skipped[:_NAMED_SKIPS]:
        say(f"Left out {error}")
    if len(skipped) > _NAMED_SKIPS:
        say(f"Left out {len(skipped):,} songs of {path} in all.")
    return songs


def show(tables: Iterable[Table]) -> None:
    """Print tables on standard output."""
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable

    console = Console(markup=False, emoji=False, highlight=False)
    for title, columns, rows in tables:
        table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for index, column in enumerate(columns):
            table.add_column(column, justify="right" if index else "left", no_wrap=True)
        for row in rows:
            table.add_row(*row)
        # A table that is wider than the terminal runs over its edge, rather than lose digits.
        console.width = 1 << 16
        console.print(title, style="bold")
        console.print(table)
        console.print()
