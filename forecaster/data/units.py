"""The unit of a series: what its file says, or else what its values suggest."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from forecaster.data import vocabulary
from forecaster.data.series import Unit
from forecaster.data.spelling import plain

STATED: dict[Unit, vocabulary.Words] = {
    "basis points": vocabulary.BASIS_POINTS,
    "percent": vocabulary.PERCENT,
    "fraction": vocabulary.FRACTION,
    "none": vocabulary.NOT_A_RATE,
}
# "Cut by 25 basis points" and "a 5% coupon" say nothing of the values.
AMOUNT = re.compile(r"\b[0-9]{1,3}(%| basis points| ?bps?\b| percent)")


def is_unit(cell: str) -> bool:
    bare = cell.lower().removeprefix("in ").removesuffix("p.a.")
    return any(words.make_up(bare) for unit, words in STATED.items() if unit != "none")


def stated_unit(texts: Iterable[str]) -> Unit | None:
    """The unit in the first header cell or caption that names one. A bare unit comes first."""
    for text in sorted(texts, key=lambda text: not is_unit(text)):
        spaced = AMOUNT.sub(" ", plain(text)).replace("%", " % ")
        if unit := next((u for u, words in STATED.items() if words.within(spaced)), None):
            return unit
    return None


def proposed_unit(name: str, values: NDArray[np.float64]) -> Unit:
    size = np.quantile(np.abs(values), 0.95, method="higher")
    # Rates near zero in percent are usually written to two decimals, and none has been -3 %.
    fine = not np.allclose(values, np.round(values, 2), rtol=0, atol=1e-9)
    if size < 0.25 and fine and values.min() > -0.03:
        return "fraction"
    is_rate = vocabulary.RATE.within(name)
    if size <= 30 or (is_rate and size <= 100):
        return "percent"
    return "basis points" if size < 3000 and (is_rate or vocabulary.SPREAD.within(name)) else "none"
