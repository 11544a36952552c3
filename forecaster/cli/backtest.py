"""`forecaster backtest` and `forecaster search`."""

import json
import textwrap
from pathlib import Path

import click

from forecaster.analysis.desk.ticket import Rule
from forecaster.analysis.plans import Grid, Plan
from forecaster.analysis.settings import Settings
from forecaster.cli.progress import warn, workers_with_progress
from forecaster.cli.reading import Reader, reading_options
from forecaster.cli.settings import json_option, options_for, threads_option
from forecaster.cli.work import settings_of
from forecaster.errors import ForecasterError
from forecaster.report.cells import aligned, delimited


@click.command()
@reading_options
@options_for(Plan, "plan")
@options_for(Rule, "rule")
@options_for(Settings, "settings")
@threads_option
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="A CSV file for the forecasts."
)
@json_option
def backtest(
    read: Reader,
    settings: Settings,
    plan: Plan,
    rule: Rule,
    threads: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Walk forward through history, refitting at each origin."""
    from forecaster.report.saving import check_target, save

    series, settings = read(), settings_of(read, settings, is_study=True)
    if rule != Rule() and settings.target != "gap":
        raise ForecasterError("A rule trades against the market's rate. Add --target gap.")
    if out:
        check_target(out, read.originals())

    from forecaster.analysis.walk import walk
    from forecaster.report import track
    from forecaster.report.figures import Figures
    from forecaster.report.records.study import backtest_record

    with workers_with_progress(threads) as workers:
        done = walk(series, settings, plan, workers, read.dataset.table)
    found = backtest_record(done, rule)
    warn(found["warnings"])
    if as_json:
        click.echo(json.dumps(found))
    else:
        click.echo(f"{series.name}: {track.extent(done)}.\n")
        for each in track.judgements(done):
            click.echo(f"{each.question}: {each.answer} ({each.detail}).")
        figures = Figures.as_in_file(done.scores["kept"].rmse)
        click.echo("\n" + aligned(zip(*track.score_table(done, figures), strict=True)))
        if done.has_market:
            traded = f"{track.rule_terms(rule)} {found['rule']['verdict']}"
            click.echo("\n" + textwrap.fill(traded, 100))
    if out:
        save(out, delimited(track.origin_table(done), ",").encode(), read.originals())


@click.command()
@reading_options
@options_for(Grid, "grid")
@options_for(Settings, "settings")
@threads_option
@json_option
def search(
    read: Reader, settings: Settings, grid: Grid, threads: int | None, as_json: bool
) -> None:
    """Compare lags, lag steps, networks and presets out of sample."""
    series, settings = read(), settings_of(read, settings, is_study=True)

    from forecaster.analysis.search import search as compare
    from forecaster.report.records.study import search_record

    with workers_with_progress(threads) as workers:
        done = compare(series, settings, grid, workers, read.dataset.table)
    found = search_record(done)
    warn(found["final"]["warnings"])
    if as_json:
        click.echo(json.dumps(found))
        return
    ranking = [[each, f"{ratio:.3f}"] for each, ratio in done.ranking]
    click.echo(aligned([["Candidate", "CRPS / no change"], *ranking]))
    if found["unfitted"]:
        click.echo(f"{len(found['unfitted'])} more could not be fitted at every origin.")
    click.echo("\n" + textwrap.fill(found["verdict"], 100))
