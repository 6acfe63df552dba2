"""`songform index`: analyse songs into a file that `songform search` reads."""

from pathlib import Path
from typing import Any

import click

from songform.cli import indexes, jobs
from songform.cli.messages import counted, say


@click.command("index", short_help="Analyse songs into an index, for search by section.")
@click.argument("inputs", metavar="INPUT...", nargs=-1)
@indexes.db
@click.option("--meaning", is_flag=True, help="Also embed every section now, for search --meaning. Slow.")
@indexes.meaning_model
@jobs.job_options
def command(
    inputs: tuple[str, ...], db: Path, meaning: bool, meaning_model: Path | None, **settings: Any
) -> None:
    """Analyse each song in INPUT, a file, a table, a folder or "-", and add it to an index.

    A song that the index has already, by its id or its file, is updated.

    \b
    Examples:
      songform index songs/ more.csv --db songs.db
      songform index --db songs.db --meaning
    """
    from songform.search import Index

    if not (inputs or meaning):
        raise click.UsageError("Missing argument 'INPUT...'.")
    index = Index(db, meaning_model=meaning_model)
    with jobs.running(inputs, settings) as job:
        changes = index.add_job(job) if inputs else None
    if changes:
        added = counted(changes.added, "song")
        say(f"Added {added} to {db}; {changes.updated:,} updated, {changes.unchanged:,} unchanged.")
    if meaning:
        indexes.embed(index, jobs=job.jobs)
    jobs.conclude(job)
