"""The evidence of a backtest: its ranges, gains, coverage, PIT histogram and trading rule."""

from functools import partial

import numpy as np

from forecaster.arrays import Floats
from forecaster.desk.ticket import Rule
from forecaster.desk.trading_rule import trades_of
from forecaster.evaluation.backtest import Backtest
from forecaster.evaluation.metrics import held, ranks
from forecaster.report.backtest_text import in_a_sentence, rule_title, trade_table
from forecaster.report.chart_data.axes import Span, nearest, span_of, time_of, times_of
from forecaster.report.chart_data.chart import ChartData, SheetChart
from forecaster.report.chart_data.layers import Band, Bars, Curve, Guide, Points, central_ranges
from forecaster.report.formatting import NumberFormat, day
from forecaster.report.palette import ACCENT, CONTRAST, ERROR, LINE, MUTED, TEXT, Colour

RANGE_STRENGTHS = {0.9: 0.24, 0.5: 0.5}  # by coverage
NOMINAL_COVERAGES = np.arange(1, 50) / 50
PIT_BINS = 10


def ranges_chart(backtest: Backtest, number_format: NumberFormat) -> ChartData:
    """Return each forecast's ranges and its outcome, at the date that it was for."""
    dates = [each.outcome.moment for each in backtest.scored if each.outcome]
    x, factor = np.array([time_of(each) for each in dates]), number_format.factor
    quantiles, actual = backtest.quantiles(), factor * backtest.actual
    bands = central_ranges(x, factor * quantiles, RANGE_STRENGTHS, is_joined=False)
    missed = ~held(quantiles, backtest.actual, 0.9)
    marks = Points(x[missed], actual[missed], ERROR, "outside the 90 % range")
    if is_point := backtest.models[0].is_point:
        marks = Points(x, bands[0].low, ACCENT, "forecast")
        bands = [bands[0]._replace(label="")]
    columns = [each.tolist() for each in (actual, bands[0].low, bands[0].high)]

    def read_out(time: float) -> str:
        at = nearest(x, time)
        low, high = quantiles[at, [4, 94]]
        return (
            f"As of {day(backtest.scored[at].origin.as_of)}: "
            f"{number_format.level(low) if is_point else number_format.range(low, high)}; "
            f"it turned out {number_format.level(backtest.actual[at])}"
        )

    return ChartData(
        number_format.titled("Ranges and outcomes"),
        [*bands, Curve(x, actual, TEXT, "outcome"), marks],
        lambda: [["Date", "Outcome", "5 %", "95 %"], *zip(dates, *columns, strict=True)],
        SheetChart({1: TEXT, 2: ACCENT.at(0.5), 3: ACCENT.at(0.5)}),
        x_range=span_of(x, 0.01),
        is_dated=backtest.series.dates is not None,
        read_out=read_out,
    )


def _origin_axis(backtest: Backtest) -> tuple[Floats, Span]:
    """Return the scored origins' times, and a range that holds still while more come in."""
    x = np.array([time_of(each.origin.as_of) for each in backtest.scored])
    planned = x if backtest.is_finished else times_of(backtest.series)[list(backtest.positions)]
    return x, span_of(planned, 0.02)


def gain_chart(backtest: Backtest, number_format: NumberFormat) -> ChartData:
    """Return, for each rival, its CRPS less that of the model on trial, summed over time.

    One that gave the same forecasts has no line.
    """
    x, x_range = _origin_axis(backtest)
    origins = [each.origin.as_of for each in backtest.scored]
    rivals = [each for each in backtest.rivals if not backtest.agrees_with(each)]
    pairs = ((rival.name, backtest.compares_medians(rival)) for rival in rivals)
    each_gain = [backtest.losses(name, by) - backtest.losses(of_median=by) for name, by in pairs]
    gains = np.nancumsum(np.reshape(each_gain, (-1, len(x))), axis=1)
    curves = [
        Curve(x, number_format.difference_factor * gains[at], Colour(at + 2), in_a_sentence(rival))
        for at, rival in enumerate(rivals)
    ]

    def read_out(time: float) -> str:
        at = nearest(x, time)
        return f"{day(origins[at])}: {', '.join(map(number_format.difference, gains[:, at]))}"

    header = ["Origin", *(f"over {each.label}" for each in curves)]
    return ChartData(
        number_format.titled("Cumulative CRPS gain", of_differences=True),
        [Guide("y", 0, LINE), *curves],
        lambda: [header, *zip(origins, *(each.y.tolist() for each in curves), strict=True)],
        SheetChart({at: each.colour for at, each in enumerate(curves, 1)}),
        x_range=x_range,
        y_range=span_of(np.append(number_format.difference_factor * gains, 0)),
        is_dated=backtest.series.dates is not None,
        read_out=read_out,
    )


def coverage_chart(backtest: Backtest) -> ChartData:
    """Return the share of outcomes that each central range held, against the share it claims."""
    quantiles, x, ends = backtest.quantiles(), 100 * NOMINAL_COVERAGES, np.array([0.0, 100])
    shares = np.array([held(quantiles, backtest.actual, c).mean() for c in NOMINAL_COVERAGES])

    def read_out(nominal: float) -> str:
        at = nearest(x, nominal)
        return f"the {x[at]:.0f} % range held {100 * shares[at]:.0f} %"

    return ChartData(
        "Coverage, %",
        [Curve(ends, ends, MUTED, mark="dashes"), Curve(x, 100 * shares, ACCENT)],
        lambda: [["Nominal", "Coverage"], *np.c_[NOMINAL_COVERAGES, shares].tolist()],
        x_range=span_of(ends),
        y_range=span_of(ends),
        read_out=read_out,
    )


def pit_histogram(backtest: Backtest) -> ChartData:
    """Return the share of outcomes that fell in each tenth of their forecasts."""
    pit, width = ranks(backtest.quantiles(), backtest.actual), 100 // PIT_BINS
    shares = 100 * np.histogram(pit, PIT_BINS, (0, 1))[0] / len(pit)
    x = np.arange(width / 2, 100, width)
    names = [f"{start} to {start + width}" for start in range(0, 100, width)]
    return ChartData(
        "PIT histogram, %",
        [
            Bars(x, 0 * x, shares, ACCENT.at(0.55), width=0.9 * width),
            Guide("y", 100 / PIT_BINS, TEXT, mark="dashes"),
        ],
        lambda: [["Percentiles", "Outcomes, %"], *zip(names, shares.tolist(), strict=True)],
        SheetChart({1: ACCENT.at(0.55)}, "bars"),
        x_range=(-4, 104),
        y_range=(0, max(21, 1.08 * shares.max())),
        read_out=lambda at: f"{names[nearest(x, at)]}: {shares[nearest(x, at)]:.1f} %",
    )


def trading_rule_chart(backtest: Backtest, rule: Rule) -> ChartData:
    """Return the rule's cumulative result in basis points, with its drawdown shaded."""
    trades, (x, x_range) = trades_of(backtest, rule), _origin_axis(backtest)
    path = trades.cumulative
    drawdown = Band(x, path, np.maximum.accumulate(np.maximum(path, 0)), CONTRAST.at(0.3))

    def read_out(time: float) -> str:
        at = nearest(x, time)
        return f"{day(backtest.scored[at].origin.as_of)}: {path[at]:+z,.0f} bp"

    return ChartData(
        rule_title(trades),
        [drawdown, Guide("y", 0, LINE), Curve(x, path, ACCENT)],
        partial(trade_table, backtest, trades),
        SheetChart({3: ACCENT}),
        x_range=x_range,
        y_range=span_of(np.append(path, 0)),
        is_dated=backtest.series.dates is not None,
        read_out=read_out,
    )
