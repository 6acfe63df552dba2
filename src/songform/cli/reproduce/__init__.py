"""`songform reproduce`: a subcommand for each paper."""

import click

from songform.cli.reproduce import bijwadia, fell

command = click.Group(
    "reproduce",
    commands=[fell.command, bijwadia.command],
    help="Train and score every model of a paper on your corpus.",
    epilog="\b\nExample:\n  songform reproduce bijwadia-2017 songs.jsonl -o bijwadia",
)
