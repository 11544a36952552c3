from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from forecaster.data.recipe import Recipe, Sampling, Spread
from forecaster.desk.archive import merged
from forecaster.desk.track_record import track_record
from forecaster.desk.watchlist import Watch
from forecaster.desk.watchlist_status import row_statuses
from forecaster.errors import ForecasterError
from forecaster.evaluation.metrics import crps
from forecaster.features.history import history_of
from forecaster.models.distributions import LEVELS
from forecaster.models.ensemble.fitted import fitted_ensemble
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.run import run
from forecaster.project import morning, watching
from forecaster.project.opening import with_dataset
from forecaster.project.storage.file import open_project, save_over, save_project
from forecaster.project.undo import UndoStack
from forecaster.report.watchlist import desk_sheet as sheet
from forecaster.report.watchlist import words
from forecaster.workers import Workers
from tests.data.refreshing import refresh
from tests.morning.desk import DAYS, LONG, MONDAY, NIGHT, QUICK, SHORT
from tests.project.fixture import fitted


def after(desk, document, day):
    desk.publish(MONDAY + day)
    return morning.run_morning(document, Workers()).after


def rows(desk, document):
    return row_statuses(document.desk.watchlist, document.desk.archive, desk.now.date())


def by_hand(forecast):
    return Forecast(forecast.run, forecast.selection.keeping(np.arange(12) > 3))


@pytest.mark.parametrize(
    "changes",
    [{"inputs": LONG}, {"preset": "paper"}, {"target": "gap", "horizon": "1x4"}, {"steps": True}],
)
def test_kept_networks_repeat_their_forecast_on_the_same_data(desk, changes):
    table, series, changes = desk.document.table, desk.document.series, dict(changes)
    if changes.pop("steps", False):
        series = replace(series, values=series.values.round(1))
    if "target" in changes:
        table = replace(table, series=(*table.series, replace(series, name="FRA")))
        changes |= {"market": "FRA", "expectation": "quotes"}
    settings = replace(QUICK, **changes)
    done = run(series, settings, table=table)
    forecast = by_hand(Forecast.automatic(done))
    found = fitted_ensemble(forecast).prediction(history_of(series, settings, table))
    assert (found.outcome.quantile(LEVELS) == forecast.outcome.kept.quantile(LEVELS)).all()
    assert found.outside == done.fits.training.design.inputs_out_of_range


def test_kept_networks_take_new_inputs_through_their_old_scaling(desk):
    settings = replace(QUICK, preset="paper", lags=(0, 3))
    forecast = fitted(replace(desk.document, settings=settings)).forecast
    kept, values = fitted_ensemble(forecast), desk.values[SHORT]
    values[MONDAY + 1 :] += 1 + 0.1 * (-1) ** np.arange(len(DAYS) - MONDAY - 1)
    desk.publish(MONDAY + 60)
    series = refresh(desk.document.dataset).dataset.table.series[0]
    found = kept.prediction(history_of(series, settings, None))

    inputs = (values[[MONDAY + 60, MONDAY + 57]] - kept.input_mean) / kept.input_scale
    hidden, output = kept.network.layers
    expected = [
        np.tanh(inputs @ w[hidden.weights] + w[hidden.bias]) @ w[output.weights] + w[output.bias]
        for w in kept.weights[kept.selection.kept]
    ]
    expected = kept.target_mean + kept.target_scale * np.ravel(expected)
    np.testing.assert_allclose(found.outputs, expected, rtol=1e-5)
    assert found.outside == 2
    assert found.outcome.standard_deviation > 1.5 * forecast.outcome.kept.standard_deviation
    with pytest.raises(ForecasterError, match="observations ahead"):
        kept.prediction(history_of(series, replace(settings, horizon=20), None))


def test_contracts_are_scored_on_their_own_dates_also_once_removed(desk):
    desk.watch(SHORT, "1x4")
    desk.watch(NIGHT, "0x1")
    first = after(desk, desk.document, 0)
    later = after(desk, first.edited(watchlist=first.desk.watchlist[1:]), 40)
    fra, swap = (each.entry(0) for each in later.desk.archive)
    assert fra.outcome == desk.values[SHORT][DAYS.tolist().index(fra.target_date)]
    days = [each for each in DAYS.tolist() if swap.start_date <= each <= swap.end_date]
    rates = desk.values[NIGHT][np.isin(DAYS, np.array(days[:-1], "M8[D]"))] / 100
    growth = np.prod(1 + rates * [each.days for each in np.diff(days)] / 360)
    assert swap.outcome == pytest.approx(
        100 * (growth - 1) * 360 / (swap.end_date - swap.start_date).days
    )

    quantiles = first.desk.archive[0].visit.anchor.outcome().quantile(LEVELS)
    exact = crps(quantiles[None], np.array([fra.outcome]))[0]
    assert track_record(later.desk.archive[0]).crps == pytest.approx(exact, rel=0.05)


@pytest.mark.parametrize("spoil", [lambda text: text[: text.index("2023-06")], lambda _: ""])
def test_a_source_cut_at_a_line_end_costs_only_its_own_rows(desk, spoil):
    dataset = desk.document.dataset
    dataset = dataset.with_recipe(replace(dataset.recipe, spreads=(Spread(NIGHT, SHORT, "Basis"),)))
    desk.document = replace(desk.document, dataset=dataset)
    for name, inputs in ((SHORT, ""), (LONG, NIGHT), (NIGHT, ""), ("Basis", "")):
        desk.watch(name, inputs=inputs)
    desk.publish(MONDAY + 1)
    (path := desk.folder / "sofr.csv").write_text(spoil(path.read_text()))
    done = morning.run_morning(desk.document, Workers()).after
    assert [len(each) for each in done.desk.archive] == [1, 0, 0, 0]
    assert done.dataset.contents[1] == dataset.contents[1]


def test_another_files_series_of_the_same_name_is_not_taken_for_it(desk):
    desk.watch(NIGHT)
    first = after(desk, desk.document, 0)
    desk.publish(MONDAY + 5)
    other = (desk.folder / "sofr.csv").rename(desk.folder / "other.csv")
    source = replace(first.dataset.recipe.sources[1], location=str(other))
    done = after(desk, with_dataset(first, first.dataset.with_recipe(Recipe((source,)))), 5)
    assert "no longer has" in done.desk.archive[0].visit.problem
    assert not done.desk.archive[0].is_scored.any()


def test_no_edit_undo_or_overwrite_takes_from_the_archive(desk):
    desk.watch(SHORT)
    history = UndoStack(desk.document)
    history.edit(after(desk, desk.document, 0))
    history.edit(watching.without_watch(history.document, history.document.desk.watchlist[0]))
    history.undo()
    history.undo()
    history.edit(replace(desk.document, notes="mine"))
    assert [len(each) for each in history.document.desk.archive] == [1]

    desk.values[SHORT][MONDAY] += 0.01
    for day in (0, 1):  # a scheduled run, later and on revised data
        desk.publish(MONDAY + day)
        desk.set_clock(desk.now + timedelta(hours=1))
        morning.run_and_save(desk.path, Workers())
    save_over(history.document, desk.path)
    saved = desk.saved()
    assert saved.notes == "mine"
    assert saved.desk.archive[0].days["as_of"].tolist() == DAYS[MONDAY : MONDAY + 2].tolist()
    assert (
        saved.desk.archive[0].entry(0).quantiles
        == history.document.desk.archive[0].entry(0).quantiles
    )
    assert merged(saved.desk.archive, history.document.desk.archive) is saved.desk.archive


def test_a_save_during_the_run_is_not_overwritten(desk, monkeypatch):
    desk.watch(SHORT)
    run_morning = morning.run_morning

    def interrupted(document, *rest):
        if not document.notes:
            save_project(
                replace(document, notes="theirs"), desk.path, open_project(desk.path).stamp
            )
        return run_morning(document, *rest)

    monkeypatch.setattr(morning, "run_morning", interrupted)
    morning.run_and_save(desk.path, Workers())
    assert (desk.saved().notes, len(desk.saved().desk.archive[0])) == ("theirs", 1)


def test_a_quote_counts_on_its_own_day_and_stale_data_rises(desk):
    desk.watch(SHORT, "3x6")
    document = after(desk, desk.document, 0)
    assert rows(desk, document)[0].edge.source == "implied"
    typed = watching.quoted(document, document.desk.watchlist[0], "1.02 / 1,00", desk.now.date())
    document = watching.with_watch(document, typed)
    (row,) = rows(desk, document)
    assert (row.shown.mean, row.edge.market) == pytest.approx((1.01, 1.01))
    assert (row.edge.points, row.edge.is_clear) == (0, False)
    (row,) = rows(desk, after(desk, document, 1))
    assert (row.edge.source, row.flags[-1]) == ("implied", "old quote")
    assert np.isnan(row.entry.quote)
    desk.set_clock(desk.now + timedelta(2))
    assert rows(desk, morning.run_morning(document, Workers()).after)[0].flags[0] == "stale data"


def test_the_forecast_page_is_refitted_and_a_manual_selection_survives(desk):
    desk.watch(NIGHT)
    document = fitted(desk.document)
    document = replace(document, forecast=by_hand(document.forecast))
    desk.values[NIGHT][MONDAY] += 0.01  # another series than the page's
    same = after(desk, document, 0)
    assert same.is_current
    assert (same.forecast.kept_count, same.evaluation.runs) == (8, ())
    later = after(desk, same, 1)
    assert later.is_current
    assert later.forecast.run.origin.as_of == DAYS[MONDAY + 1]
    assert later.evaluation.runs[0].forecast is same.forecast


def test_a_link_that_stayed_on_another_computer_costs_only_its_own_rows(desk):
    dataset = desk.document.dataset
    first, second = dataset.recipe.sources
    second = replace(second, location=f"withheld://localhost/sofr.csv?#{'0' * 32}")
    dataset = replace(dataset, recipe=Recipe((first, second)))
    desk.document = replace(desk.document, dataset=dataset)
    desk.watch(SHORT)
    desk.watch(NIGHT)
    short, night = after(desk, desk.saved(), 1).desk.archive
    assert short.entry(0).as_of == DAYS[MONDAY + 1]
    assert "give the link again" in night.visit.problem


def test_python_cannot_overwrite_the_archive(desk):
    desk.watch(SHORT)
    morning.run_and_save(desk.path, Workers())
    stamp = save_project(desk.document, desk.path, overwrite=True)
    save_project(replace(desk.document, notes="mine"), desk.path, stamp)
    assert (desk.saved().notes, [len(each) for each in desk.saved().desk.archive]) == ("mine", [1])


@pytest.mark.parametrize("aggregate", ["last", "mean"])
def test_weekly_data_is_scored_as_it_stood_on_the_day(desk, aggregate):
    dataset, sampling = desk.document.dataset, Sampling(frequency="weekly", aggregate=aggregate)
    weekly = dataset.with_recipe(replace(dataset.recipe, sampling=sampling))
    desk.document = with_dataset(desk.document, weekly)
    desk.watch(SHORT, 1)
    document = desk.document
    for day in (2, 4, 5):  # Wednesday, Friday and Monday
        document = after(desk, document, day)
        assert not document.desk.archive[0].is_scored.any()
    ledger, week = after(desk, document, 9).desk.archive[0], desk.values[SHORT][MONDAY + 5 :]
    expected = week[[2, 4]] if aggregate == "last" else [week[:3].mean(), week[:5].mean()]
    assert ledger.figures["outcome"][ledger.is_scored] == pytest.approx(expected)
    assert ledger.days["outcome_date"][:2].tolist() == ledger.days["target_date"][:2].tolist()


def test_a_fixing_that_the_data_skips_is_reported_until_it_comes(desk):
    desk.watch(SHORT, "1x4")
    first = after(desk, desk.document, 0)
    fixing = DAYS.tolist().index(first.desk.archive[0].entry(0).target_date)
    rate, desk.values[SHORT][fixing] = desk.values[SHORT][fixing], np.nan
    assert "no outcome" not in rows(desk, after(desk, first, fixing - MONDAY - 1))[0].flags

    skipped = after(desk, first, fixing - MONDAY + 1)
    assert "no outcome" in rows(desk, skipped)[0].flags
    assert "gives no outcome for" in " ".join(words.reasons(rows(desk, skipped)[0]))
    later = after(desk, after(desk, skipped, fixing - MONDAY + 10), fixing - MONDAY + 11)
    assert "no outcome" not in rows(desk, later)[0].flags
    assert "1 with no outcome" in words.track(later.desk.archive[0])
    other = Watch(watching.topic_for(first, first.series, 2))
    removed = after(desk, first.edited(watchlist=(other,)), 40)
    assert "1 with no outcome" in words.track(removed.desk.archive[0])

    desk.values[SHORT][fixing] = rate
    ledger = after(desk, later, fixing - MONDAY + 12).desk.archive[0]
    assert (ledger.entry(0).outcome, ledger.lacks_outcome.any()) == (rate, False)


def test_a_row_is_called_a_gap_only_where_it_is_one(desk):
    desk.watch(SHORT, "3x6", target="gap")
    desk.watch(LONG, "6x12", target="gap")  # no tenor reaches its end
    labels = [words.model(each.topic) for each in desk.document.desk.watchlist]
    assert ["target gap" in each for each in labels] == [True, False]


def test_a_row_that_is_over_needs_no_look_and_comes_last(desk):
    desk.watch(SHORT, DAYS[MONDAY + 2].item())
    desk.watch(NIGHT)
    found = rows(desk, after(desk, after(desk, after(desk, desk.document, 0), 3), 4))
    assert found[-1].flags == ["over"]
    assert sheet.summary(found[-1:]) == "0 of 1 row forecast, 1 over."
