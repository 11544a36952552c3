"""From rows in a file's order to one value for each date."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forecaster.data.choices import Choices, Question
from forecaster.data.grid import Positions
from forecaster.data.series import Dates

Values = NDArray[np.float64]
LONGEST_HOLIDAY = 5  # zeros in a row
MEMORY = 20  # earlier values that show how far the series usually moves


class Cleaned(NamedTuple):
    values: Values
    dates: Dates | None
    taken: Positions  # where each value stood in the input
    warnings: tuple[str, ...]


def clean(name: str, values: Values, dates: Dates | None, choices: Choices) -> Cleaned:
    """Leaves out missing values, sorts, merges repeated dates and drops holiday zeros."""
    taken = np.flatnonzero(~np.isnan(values))
    warnings = []
    if dates is not None:
        taken = taken[~np.isnat(dates[taken])]
        taken = taken[np.argsort(dates[taken], kind="stable")]
        dates = dates[taken]
    values = values[taken]
    if dates is not None and (dates[1:] == dates[:-1]).any():
        kept, values, warning = _merged(name, values, dates, choices.repeats)
        taken, dates = taken[kept], dates[kept]
        warnings.append(warning)
    if choices.zeros != "keep" and not values.all():
        dropped = values == 0 if choices.zeros == "drop" else _holiday_zeros(values, dates)
        if dropped.any():
            why = "" if choices.zeros else " among values far from zero"
            where = "" if dates is None else f" ({listed(dates[dropped])})"
            warnings.append(f"Zeros{why} were taken as missing: {dropped.sum()}{where}.")
            taken, values = taken[~dropped], values[~dropped]
            dates = None if dates is None else dates[~dropped]
        if not choices.zeros and (count := _closing_zeros(values)):
            warnings.append(
                f"The last {count} values are zeros that follow {values[-count - 1]:.10g}. "
                "They were kept: drop the zeros if they only fill rows that are still to come."
            )
    return Cleaned(values, dates, taken, tuple(warnings))


def _closing_zeros(values: Values) -> int:
    """How many zeros end a series that has no others and stood far from zero before them."""
    count = np.count_nonzero(values)
    is_abrupt = count and values[:count].all() and abs(values[count - 1]) >= 1
    return int(len(values) - count) if is_abrupt else 0


def listed(dates: Dates) -> str:
    return ", ".join(map(str, dates[:3])) + (", ..." if len(dates) > 3 else "")


def _merged(
    name: str, values: Values, dates: Dates, repeats: str | None
) -> tuple[Positions, Values, str]:
    days, firsts, counts = np.unique(dates, return_index=True, return_counts=True)
    lasts = firsts + counts - 1
    differ = np.maximum.reduceat(values, firsts) != np.minimum.reduceat(values, firsts)
    if not differ.any():
        repeated = days[counts > 1]
        return (
            firsts,
            values[firsts],
            f"Repeated dates were merged: {len(repeated)} ({listed(repeated)}).",
        )
    means = np.where(
        differ, np.add.reduceat(values / np.repeat(counts, counts), firsts), values[firsts]
    )
    taken = {"first": values[firsts], "last": values[lasts], "mean": means}
    if repeats is None:
        at = differ.argmax()
        examples = "; ".join(
            f"{days[i]} has "
            + " and ".join(f"{v:.10g}" for v in values[firsts[i] : lasts[i] + 1][:4])
            for i in np.flatnonzero(differ)[:3]
        )
        more = f", and {differ.sum() - 3} more dates differ" if differ.sum() > 3 else ""
        raise Question(
            f'"{name}" repeats dates with different values: {examples}{more}.',
            "repeats",
            {answer: f"{each[at]:.10g}" for answer, each in taken.items()},
        )
    warning = (
        f"Dates repeated with different values took the {repeats}: "
        f"{differ.sum()} ({listed(days[differ])})."
    )
    return lasts if repeats == "last" else firsts, taken[repeats], warning


def _holiday_zeros(values: Values, dates: Dates | None) -> NDArray[np.bool_]:
    """Short runs of zeros between values that are many usual moves away from zero.

    Only the one value after a run is consulted: without it, a real cut to zero would be lost.
    """
    dropped = np.zeros(len(values), bool)
    nonzero = np.flatnonzero(values)
    if not len(nonzero):
        return dropped
    zeros = np.flatnonzero(values == 0)
    levels = values[nonzero]
    following = np.searchsorted(nonzero, zeros)
    before, after = np.maximum(following - 1, 0), np.minimum(following, len(levels) - 1)
    run = np.diff(nonzero, prepend=-1, append=len(values))[following] - 1

    with np.errstate(over="ignore", invalid="ignore"):
        travelled = np.concatenate([[0], np.cumsum(np.abs(np.diff(levels)))])
        since = np.maximum(before - MEMORY, 0)
        usual = (travelled[before] - travelled[since]) / np.maximum(before - since, 1)
        # The last decimal written so far: 0.02, 0.00, 0.01 is a rate at zero, not a holiday.
        finer = sum(np.abs(levels - np.round(levels, d)) > 1e-12 for d in (2, 3, 4))
        tick = (0.01 / 10.0 ** np.maximum.accumulate(np.asarray(finer)))[before]
    daily = before != after
    if dates is not None:
        daily &= (dates[zeros] - dates[nonzero[before]]).astype(np.int64) <= LONGEST_HOLIDAY + 2
    far = np.maximum(8 * usual, np.where(daily, 20, 100) * tick)
    nearest = np.minimum(np.abs(levels[before]), np.abs(levels[after]))
    one_side = np.sign(levels[before]) == np.sign(levels[after])
    dropped[zeros] = (run <= LONGEST_HOLIDAY) & one_side & (nearest >= far)
    return dropped
