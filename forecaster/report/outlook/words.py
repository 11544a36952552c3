"""An outlook's figures and findings as text."""

import math
from datetime import date, timedelta

import numpy as np

from forecaster.desk.meetings import MeetingChoices
from forecaster.outlooks.curve import CurveForecast
from forecaster.outlooks.editions import revisions
from forecaster.outlooks.outlook import Outlook
from forecaster.outlooks.scenarios import Conditioned
from forecaster.report import forecast_text
from forecaster.report.content import NumberCell
from forecaster.report.formatting import NumberFormat, counted, day, listed
from forecaster.report.own_odds_text import odds_left_out

TITLE = "Rates outlook"
HEADLINE_TENORS = (24, 120, 3)  # months, in order of interest
CONDITIONING = (
    "A scenario says what the other rates usually did when these took such a path. It is no claim "
    "about cause."
)
AS_SCENARIO = 'On the Outlook page, "From the meetings" makes a scenario of them.'


def heading(when: date) -> str:
    """Write a column's date. A month's last day needs no number."""
    is_end = (when + timedelta(1)).day == 1
    return day(when).partition(" ")[2] if is_end else day(when)


def decimals_of(unit: str, spread: float) -> int:
    """Return the decimals for figures in this unit, whose range is so wide."""
    return {"%": 2, "bp": 0}.get(unit, NumberFormat.as_in_file(spread).decimals)


def number(outlook: Outlook, row: int, value: float, unit: str = "") -> NumberCell | None:
    """Return one of a row's figures, or None for one that is missing."""
    low, *_, high = outlook.curve.quantiles[row, -1].tolist()
    decimals = decimals_of(outlook.layout.units[row], high - low)
    return None if math.isnan(value) else NumberCell(float(value), decimals, unit)


def level(outlook: Outlook, row: int, value: float) -> str:
    """Write one of a row's figures with its unit."""
    return str(number(outlook, row, value, outlook.layout.units[row]))


def span(outlook: Outlook, row: int, on: int) -> str:
    """Write a cell's 90 % range."""
    low, *_, high = outlook.curve.quantiles[row, on].tolist()
    return f"{number(outlook, row, low)} to {number(outlook, row, high)}"


def titled(outlook: Outlook, row: int) -> str:
    """Return a row's title with its unit."""
    return f"{outlook.layout.titles[row]}, {outlook.layout.units[row]}".removesuffix(", ")


def in_steps(outlook: Outlook, row: int, value: float) -> int:
    """Count a figure, as it is written, in units of its last digit. A rate's are basis points."""
    return int(str(number(outlook, row, value)).replace(".", ""))


def percentile(share: float) -> str:
    """Write a share as a percentile, such as 82nd."""
    whole = round(100 * share)
    if not 1 <= whole <= 99:
        return "below 1st" if whole < 1 else "above 99th"
    endings = {} if 10 < whole < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{whole}{endings.get(whole % 10, 'th')}"


def boldness(each: Conditioned) -> str:
    """Say where a scenario's boldest value lies in the model's range."""
    if not (pin := each.boldest):
        return "It has no path at these dates, and so follows the model."
    layout = each.curve.layout
    unit = "\N{NO-BREAK SPACE}%" * (layout.series[each.places[pin][1]].unit != "none")
    where = percentile(each.shares[pin])
    where = where.replace(" ", " the ") if " " in where else f"at the {where}"
    return (
        f"{layout.labels[pin.series]} at {pin.value:z.2f}{unit} in {heading(pin.day)} lies {where} "
        "percentile of the model's range."
    )


def headline_rows(outlook: Outlook, count: int = 3) -> list[int]:
    """Return the rows that a first page speaks of: the most followed tenors, or the first."""
    layout = outlook.layout
    months = {
        at: layout.tenors[r.series] for at, r in enumerate(layout.rows) if r.series in layout.tenors
    }
    nearest = [
        min(months, key=lambda at: abs(math.log(months[at] / wanted)))
        for wanted in (HEADLINE_TENORS if months else ())
    ]
    return sorted(list(dict.fromkeys([*nearest, *range(len(layout.rows))]))[:count])


def lead(outlook: Outlook) -> str:
    """Say where the main rates are expected at the last date, and how that stands to forwards."""
    figures, titles, rows = outlook.figures, outlook.layout.titles, headline_rows(outlook)
    ends = [
        f"{titles[row]} at {level(outlook, row, figures.house[row, -1])} "
        f"(now {number(outlook, row, figures.spot[row])})"
        for row in rows
    ]
    whose = "The house view" if figures.is_overruled[rows, -1].any() else "The model"
    said = f"{whose} has {listed(ends)} on {day(figures.dates[-1])}."
    gaps = {
        titles[row]: in_steps(outlook, row, figures.house[row, -1])
        - in_steps(outlook, row, forward)
        for row in rows
        if figures.units[row] and not math.isnan(forward := figures.forward[row, -1])
    }
    if not any(gaps.values()):
        return said
    title = max(gaps, key=lambda each: abs(gaps[each]))
    return (
        f"{said} It differs most from the forwards on {title}, where it is "
        f"{abs(gaps[title])}\N{NO-BREAK SPACE}bp {'higher' if gaps[title] > 0 else 'lower'}."
        if len(gaps) > 1
        else f"{said} That puts {title} {abs(gaps[title])}\N{NO-BREAK SPACE}bp "
        f"{'above' if gaps[title] > 0 else 'below'} its forward."
    )


def origin_of(outlook: Outlook, row: int, on: int) -> str:
    """Say how a cell's median follows from the Forecast page."""
    layout, median = outlook.layout, outlook.figures.model[row, on]
    said = f"The model has {level(outlook, row, median)}, in a range of {span(outlook, row, on)}."
    if not (name := layout.rows[row].series):
        return f"{said} Its middle is the formula of the rates' medians."
    own = outlook.curve.unreconciled[row, on]
    forecast = outlook.curve.cells[on][layout.names.index(name)].forecast
    said += " It includes your view of the networks." * forecast_text.is_users(forecast)
    if in_steps(outlook, row, own) == in_steps(outlook, row, median):
        return said
    return f"{said} The Forecast page has {level(outlook, row, own)}, before reconciling."


def largest_revision(outlook: Outlook) -> str:
    """Say which cell has changed most since the previous edition."""
    if not (before := outlook.previous):
        return "No earlier outlook has been published."
    scale = np.c_[[100 if unit == "%" else 1 for unit in outlook.layout.units]]
    sizes = np.abs(scale * np.sum(revisions(outlook.figures, before), axis=0))
    if np.isnan(sizes).all():
        return f"The outlook of {day(before.as_of)} has none of these cells."
    row, on = map(int, np.unravel_index(np.nanargmax(sizes), sizes.shape))
    return (
        f"The largest revision since {day(before.as_of)} is of {outlook.layout.titles[row]} in "
        f"{heading(outlook.layout.dates[on])}, from "
        f"{number(outlook, row, outlook.previous_house[row, on])} to "
        f"{level(outlook, row, outlook.figures.house[row, on])}."
    )


def publication(outlook: Outlook) -> str:
    """Say what the outlook is as of, and whether it has been published as it stands."""
    now = outlook.figures
    said = f"As of {day(now.as_of)}"
    for each in (each for each in outlook.editions if each.as_of == now.as_of):
        is_alike = (each.rows, each.dates, each.overrides) == (now.rows, now.dates, now.overrides)
        is_same = is_alike and np.allclose(each.house, now.house)
        return f"{said}, published" + " and changed since" * (not is_same)
    return f"{said}, not published"


def own_views(outlook: Outlook) -> str:
    """Say which cells have the author's selection or weight of the networks in them, if any."""
    layout = outlook.layout
    cells = [
        f"{layout.labels[name]} in {heading(when)}"
        for when, each in zip(layout.dates, outlook.curve.cells, strict=True)
        for name, cell in zip(layout.names, each, strict=True)
        if forecast_text.is_users(cell.forecast)
    ]
    which = listed(cells) if len(cells) <= 3 else counted(len(cells), "cell")
    return f"The author has selected or weighted the networks for {which}." * bool(cells)


def warnings(curve: CurveForecast) -> list[str]:
    """Return each doubt about the data or a fit once, with the series that it concerns."""
    layout, found = curve.layout, dict[str, list[str]]()
    for series, cell in zip(layout.series, curve.cells[-1], strict=True):
        said = forecast_text.warnings(cell.forecast.run)
        if (last := date.fromisoformat(series.name_of(-1))) < layout.as_of:
            said.append(f"The last value is of {day(last)}.")
        for each in said:
            name, _, rest = each.partition(": ")
            name, each = (name, rest) if name in layout.labels else (series.name, each)
            found.setdefault(each.partition(" The forecast starts")[0], []).append(
                layout.labels[name]
            )
    return [f"{listed(list(dict.fromkeys(names)))}: {each}" for each, names in found.items()]


def cautions(curve: CurveForecast, choices: MeetingChoices) -> str:
    """Return the warnings in one line, after a word on any odds of the user's that are left out."""
    said = odds_left_out(choices, (cell.forecast.run for cell in curve.cells[-1]))
    return " ".join([*([said, AS_SCENARIO] if said else []), *warnings(curve)])
