"""`forecaster forecast`."""

import json
import textwrap
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from forecaster.analysis.settings import Settings
from forecaster.cli.reading import reading_options
from forecaster.cli.settings import model_options

if TYPE_CHECKING:
    from forecaster.data.series import Series
    from forecaster.report.figures import Figures

QUANTILES = {"5 %": "q05", "25 %": "q25", "median": "q50", "75 %": "q75", "95 %": "q95"}


@click.command()
@reading_options
@model_options
@click.option("--clusters", type=int, metavar="N", help="Cut the tree into this many clusters.")
@click.option("--keep", default="auto", metavar="auto|all|1,3", help="Which clusters to keep.")
@click.option("--threads", type=int, metavar="N", help="Threads to fit on. [default: all cores]")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--members", is_flag=True, help="Print JSON that also has every network.")
def forecast(
    read: Callable[[], "Series"],
    settings: Settings,
    clusters: int | None,
    keep: str,
    threads: int | None,
    as_json: bool,
    members: bool,
) -> None:
    """Bootstrap networks, cluster them and print the forecast."""
    series = read()

    from forecaster.analysis.forecast import Forecast
    from forecaster.analysis.run import run
    from forecaster.cli.progress import workers_with_progress
    from forecaster.report.figures import Figures
    from forecaster.report.record import record

    with workers_with_progress(threads) as workers:
        done = run(series, settings, workers)
        result = Forecast(done, done.automatic)
        result = (result if clusters is None else result.cut(clusters)).keep(keep)
        found = record(result, members, workers)
    for warning in found["warnings"]:
        click.echo(f"Warning: {warning}", err=True)
    if as_json or members:
        click.echo(json.dumps(found))
    else:
        click.echo(_readable(found, Figures.as_in_file(done)))


def _readable(found: dict[str, Any], figures: "Figures") -> str:
    number, settings, outcome = figures.number, found["settings"], found["outcome"]["kept"]
    densities = [["", "mean", "st. dev.", *QUANTILES, "modes"]] + [
        [
            f"{title}, {which}",
            *(number(each[key]) for key in ("mean", "standard_deviation", *QUANTILES.values())),
            str(each["modes"]),
        ]
        for kind, title in (("outcome", "Outcome"), ("model", "Model uncertainty"))
        for which, each in reversed(found[kind].items())
    ]

    def bar(likelihood: dict[str, float]) -> str:
        return f"{number(likelihood['estimate'])} +/- {number(likelihood['standard_error'])}"

    clusters = [["Cluster", "networks", "stuck", "kept", "mean", "at its optimum"]] + [
        [
            *(str(each[key]) for key in ("id", "size", "stuck")),
            "yes" if each["kept"] else "no",
            number(each["mean"]),
            bar(each["likelihood"]),
        ]
        for each in found["clusters"]
    ]
    unit = "" if found["unit"] == "none" else f" ({found['unit']})"
    return "\n\n".join(
        [
            f"{found['series']} at {found['target_date']}: median {number(outcome['q50'])}, "
            f"90 % range {number(outcome['q05'])} to {number(outcome['q95'])}{unit}\n"
            f"As of {found['as_of']}, last value {found['last_value']:g}, horizon "
            f"{found['horizon']}. Network {settings['network']}, {settings['preset']} preset, "
            f"{found['rows']:,} rows.",
            f"{_table(densities)}\nMaximum likelihood: {bar(found['likelihood'])}",
            _table(clusters),
            textwrap.fill(found["verdict"], 100),
        ]
    )


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )
