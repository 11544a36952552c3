"""`forecaster forecast`."""

import json
import textwrap
from typing import TYPE_CHECKING, Any

import click

from forecaster.analysis.settings import Settings
from forecaster.cli.progress import warn, workers_with_progress
from forecaster.cli.reading import Reader, reading_options
from forecaster.cli.settings import json_option, options_for, selection_options, threads_option
from forecaster.cli.work import forecast_of, settings_of
from forecaster.report.cells import aligned

if TYPE_CHECKING:
    from forecaster.report.figures import Figures

QUANTILES = {"5 %": "q05", "25 %": "q25", "median": "q50", "75 %": "q75", "95 %": "q95"}


@click.command()
@reading_options
@options_for(Settings, "settings")
@selection_options
@threads_option
@click.option("--fan", "with_fan", is_flag=True, help="Also forecast earlier dates and month ends.")
@json_option
@click.option("--members", is_flag=True, help="Print JSON that also has every network.")
def forecast(
    read: Reader,
    settings: Settings,
    clusters: int | None,
    keep: str,
    threads: int | None,
    with_fan: bool,
    as_json: bool,
    members: bool,
) -> None:
    """Bootstrap networks, cluster them and print the forecast."""
    series, settings = read(), settings_of(read, settings)

    from forecaster.analysis.fan import fan
    from forecaster.report.figures import Figures
    from forecaster.report.outlook import fan_table, odds_table
    from forecaster.report.records.forecast import forecast_record
    from forecaster.report.words import expectation, subject

    with workers_with_progress(threads) as workers:
        result, notes = forecast_of(read, series, settings, clusters, keep, workers)
        done = result.run
        ribs = fan(done, workers) if with_fan else None
        found = forecast_record(result, members, ribs, workers)
    warn([*found["warnings"], *notes])
    if as_json or members:
        click.echo(json.dumps(found))
        return
    figures = Figures.as_in_file(done.outcome.standard_deviation)
    click.echo(_readable(found, figures))
    if done.origin.is_compounded:
        click.echo(f"\nThe outcome is {subject(done)}.")
    if market := expectation(done, figures):
        mean = figures.difference(found["market"]["mean_gap"])
        click.echo(f"\nThe networks forecast the gap to the {market}. Its past mean is {mean}.")
    totals = [
        [each["series"], figures.difference(each["moves"])]
        for each in found["influences"]
        if each["input"] == "all"
    ]
    for table in (
        [["Input", "Moves the forecast by"], *totals] if totals[1:] else [],
        list(odds_table(result, figures)),
        [] if ribs is None else list(fan_table(result, ribs, figures)),
    ):
        if table:
            click.echo("\n" + aligned(table))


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
            f"{aligned(densities)}\nMaximum likelihood: {bar(found['likelihood'])}",
            aligned(clusters),
            textwrap.fill(found["verdict"], 100),
        ]
    )
