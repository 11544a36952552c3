"""The model options, derived from the settings' declarations."""

import functools
from collections.abc import Callable
from typing import Any

import click

from forecaster.analysis.kinds import Choice, Flag
from forecaster.analysis.settings import DECLARED, Settings


def _option(name: str) -> Callable[..., Any]:
    declared, word, default = DECLARED[name], name.replace("_", "-"), getattr(Settings(), name)
    kind = declared.kind
    shown = declared.unset or "the preset's" if default is None else kind.write(default)
    text = f"{declared.help} [default: {shown}]"
    if isinstance(kind, Flag):
        return click.option(f"--{word}/--no-{word}", name, default=None, help=text)
    metavar = "|".join(kind.names) if isinstance(kind, Choice) else kind.metavar
    return click.option(f"--{word}", name, metavar=metavar, help=text)


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds an option for each setting, and passes `settings: Settings` instead."""

    @functools.wraps(command)
    def with_settings(**given: Any) -> Any:
        settings = Settings(**{name: given.pop(name) for name in DECLARED})
        return command(settings=settings, **given)

    return functools.reduce(
        lambda each, name: _option(name)(each), reversed(DECLARED), with_settings
    )
