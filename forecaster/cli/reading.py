"""The argument and options of every command that reads a file."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from forecaster.data.series import Series


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds FILE and the reading options, and passes `read: Callable[[], Series]` instead."""

    @click.argument("file")
    @click.option("--column", metavar="NAME", help="The series: a header cell, or part of one.")
    @functools.wraps(command)
    def with_reader(file: str, column: str | None, **others: Any) -> Any:
        def read() -> "Series":
            from forecaster.data.load import load

            return load(file).pick(column)

        return command(read=read, **others)

    return with_reader
