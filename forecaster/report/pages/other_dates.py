"""The page on other dates, the odds of steps, and what moves the forecast."""

from functools import partial

from forecaster.models.ensemble.diagnostics import influences
from forecaster.report.chart_data.inputs import influence_chart
from forecaster.report.content import Block, NumberCell, ReportTable
from forecaster.report.forecast_tables import fan_table, odds_table
from forecaster.report.forecast_text import when
from forecaster.report.matplotlib_charts import chart_of
from forecaster.report.pages.context import ReportContext


def other_dates_blocks(context: ReportContext) -> list[Block]:
    """Return the forecast at each date, the odds of steps and the inputs' influence."""
    forecast, number_format = context.forecast, context.number_format
    note = (
        "Each date has a direct forecast of its own. Away from the horizon it rests on fewer "
        "networks, selected automatically, at their own earned weight unless one was chosen."
    )
    if forecast.run.origin.is_compounded:
        note = f"The outcome is the rate {when(forecast.run.origin)}. The date is its last fixing."
    dates = partial(fan_table, forecast, context.fan_points, number_format)
    title = number_format.titled("Outcome at each date")
    odds = partial(odds_table, forecast, number_format)
    blocks: list[Block] = [
        ReportTable(title, [*dates()], [*dates(as_text=False)], note, text_columns=2)
    ]
    if rows := list(odds()):
        blocks.append(ReportTable("Odds of a step", rows, list(odds(as_text=False))))
    factor, unit = number_format.difference_factor, number_format.difference_unit
    totals = [
        [source, NumberCell(factor * moves, 1, unit, signed=True)]
        for (source, name), moves in influences(forecast).items()
        if not name
    ]
    note = "How far each lag's value at the as-of date moves the forecast, against a usual value."
    return [
        *blocks,
        chart_of(influence_chart(forecast, number_format), 36, note),
        ReportTable("All lags together", [["Input", "Moves the forecast by"], *totals]),
    ]
