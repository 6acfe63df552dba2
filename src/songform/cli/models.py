"""`songform models`: list the shipped models, or show one model's card."""

import sys

import click

from songform.cli import corpora


@click.command("models", short_help="List the shipped models, or show a model's card.")
@click.argument("model", metavar="[NAME|DIR]", required=False)
def command(model: str | None) -> None:
    """List the shipped models. With a name or a folder, show that model's card.

    A card says what the model was trained on, how it scores and where it is weak.

    \b
    Examples:
      songform models
      songform models default-genre
    """
    if model is None:
        _list()
    else:
        _show_card(model)


def _list() -> None:
    from songform.evaluation.tables import headline, table
    from songform.models import SHIPPED, WEIGHTS, open_model

    rows = {
        name: {
            "kind": folder.manifest.kind,
            "size": (folder.path / WEIGHTS).stat().st_size / 1e6,
            "songs": folder.manifest.training.get("songs"),
            "score": headline(folder.manifest.scores),
        }
        for name, folder in zip(SHIPPED, map(open_model, SHIPPED), strict=True)
    }
    columns = {"kind": "Kind", "size": "MB", "songs": "Trained on", "score": "On its dev songs"}
    corpora.show([table("Shipped models", rows, columns)])


def _show_card(model: str) -> None:
    from songform.display.captions import printable
    from songform.models import CARD, open_model

    folder = open_model(model)
    try:
        lines = (folder.path / CARD).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError as error:
        raise folder.damaged(f"its card, {CARD}, cannot be read") from error
    card = "\n".join(map(printable, lines))
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(card, hyperlinks=False))
    else:
        click.echo(card)
