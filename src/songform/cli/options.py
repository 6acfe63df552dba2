"""Options that several commands share, so that each is spelled and explained once."""

import click

model = click.option(
    "--model",
    "models",
    multiple=True,
    metavar="NAME|DIR",
    help="A shipped model or a model folder. Give it twice for a structure and a genre model.",
)
resegment = click.option("--resegment", is_flag=True, help="Ignore the input's own breaks and headers.")
verbatim = click.option("--verbatim", is_flag=True, help="Take every non-empty line as sung; clean nothing.")
force = click.option("--force", is_flag=True, help="Replace an output that exists.")
seed = click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="Seeds every random choice.",
)
