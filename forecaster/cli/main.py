"""The `forecaster` command. Each subcommand imports its heavy libraries only when it runs."""

from typing import Any

import click

from forecaster.errors import ForecasterError


class Commands(click.Group):
    """Shows bad input as a short message with exit status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ForecasterError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


@click.group(cls=Commands)
def main() -> None:
    """Forecast interest rates with bootstrapped networks."""
