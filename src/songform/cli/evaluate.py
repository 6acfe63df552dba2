"""`songform evaluate`: score models on a corpus."""

from pathlib import Path

import click

from songform.cli import corpora, options
from songform.cli.messages import say
from songform.cli.progress import progress_bar
from songform.errors import InputError

_FORMAT_VERSION = 1


@click.command("evaluate", short_help="Score models on songs whose answers are known.")
@click.argument("corpus", type=click.Path(path_type=Path))
@options.model
@click.option(
    "--against",
    multiple=True,
    metavar="NAME|DIR",
    help="Another model to compare with, by a randomisation test. Give it twice for one of each kind.",
)
@click.option("--only", type=click.Choice(["structure", "genre"]), help="Score one kind of model.")
@click.option("--bare", is_flag=True, help="Take away case and punctuation, as a speech recogniser does.")
@click.option(
    "--to", type=click.Choice(["text", "json"]), default="text", show_default=True, help="The format."
)
@click.option(
    "--report",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also draw the tables and confusion matrices in this folder.",
)
@corpora.parent_genres
@options.seed
@options.force
def command(
    corpus: Path,
    models: tuple[str, ...],
    against: tuple[str, ...],
    only: str | None,
    bare: bool,
    to: str,
    folder: Path | None,
    parents: bool,
    seed: int,
    force: bool,
) -> None:
    """Hide the breaks, headers and genres of the songs in CORPUS, and score how well models find them.

    CORPUS is a table of songs, as `songform train` takes it. Every score is a percentage.

    \b
    Examples:
      songform evaluate test.jsonl
      songform evaluate test.jsonl --model my-hymns --against default-structure
    """
    import orjson

    from songform.analyzer import load
    from songform.evaluation import comparison, evaluate, report, tables
    from songform.models import open_model

    if folder:
        report.check_plotting()
    analyzer, rival = load(*models), load(*against) if against else None
    songs = corpora.read(corpus, parents=parents)
    with progress_bar() as bar:
        first = evaluate(analyzer, songs, bare=bare, progress=lambda *steps: bar("scoring", *steps))
        if not (scores := first.to_dict(only)):
            needs = {"structure": "blank lines between its stanzas", "genre": "a genre in `genres`"}
            lacking = needs[only] if only else " or ".join(needs.values())
            raise InputError(f"{corpus}: there is nothing to score, as no song has {lacking}")
        if rival:
            kinds = {open_model(model).manifest.kind for model in against}
            second = evaluate(rival, songs, bare=bare, progress=lambda *steps: bar("comparing", *steps))
            scores["comparison"] = comparison.compare(first, second, kinds=kinds, seed=seed)

    if to == "json":
        click.echo(orjson.dumps({"format_version": _FORMAT_VERSION, **scores}, option=orjson.OPT_INDENT_2))
    else:
        corpora.show(tables.score_tables(scores))
    if folder:
        pictures = report.draw_report(scores, folder, force=force)
        say(f"Drew {len(pictures)} pictures in {folder}.")
