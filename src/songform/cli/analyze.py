"""`songform analyze`: lyrics in; sections, labels, form and genre out."""

import sys

import click

from songform.cli import options
from songform.errors import InputError


@click.command("analyze", short_help="Find the sections, the form and the genre of songs.")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--to", default="text", metavar="FORMAT", help="The output format.")
@click.option("-j", "--jobs", type=click.IntRange(min=1), help="How many processes analyse.")
@options.model
@options.resegment
@options.verbatim
def command(
    inputs: tuple[str, ...],
    to: str,
    jobs: int | None,
    models: tuple[str, ...],
    resegment: bool,
    verbatim: bool,
) -> None:
    """Find the sections, the form and the genre of each song in INPUT, a file or "-".

    \b
    Example:
      songform analyze song.txt
    """
    from itertools import islice

    from songform.analyzer import load
    from songform.formats import read_records, render

    analyzer, failed = load(*models), False
    for name in inputs:
        records = read_records(sys.stdin.buffer if name == "-" else name)
        while chunk := list(islice(records, 64)):
            songs = []
            for record in chunk:
                try:
                    songs.append(record.song(verbatim=verbatim))
                except InputError as error:
                    click.echo(f"{record.where}: {error}", err=True)
                    failed = True
            for song in analyzer.analyze_many(songs, resegment=resegment):
                sys.stdout.buffer.write(render(song, to).encode())
    sys.exit(int(failed))
