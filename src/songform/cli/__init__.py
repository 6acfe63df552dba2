"""The `songform` command. Each subcommand is the `command` of the module with its name."""

from importlib import import_module
from typing import Any

import click

from songform.errors import SongformError

COMMANDS = (
    "analyze",
    "plot",
    "index",
    "search",
    "serve",
    "collect",
    "train",
    "evaluate",
    "reproduce",
    "models",
)


class _Commands(click.Group):
    """Imports only the subcommand that runs, and shows songform's errors as one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"songform.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            meant = next(iter(get_close_matches(args[0], COMMANDS)), "analyze FILE")
            ctx.fail(f"No such command {args[0]!r}. Did you mean 'songform {meant}'?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SongformError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="songform")
def main() -> None:
    """Find the sections, the form and the genre of songs from their words.

    \b
    Start with:
      songform analyze song.txt
    """
