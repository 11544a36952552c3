"""A series as the rest of the product sees it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Unit = Literal["percent", "fraction", "basis points", "none"]


@dataclass(frozen=True, eq=False)
class Series:
    """Finite values as written, oldest first, on distinct dates. Missing values are left out."""

    name: str
    values: NDArray[np.float64]
    dates: NDArray[np.datetime64] | None  # datetime64[D]; None for an undated series
    unit: Unit = "none"
    warnings: tuple[str, ...] = ()  # what reading did to this series, for the user
