"""The pooled model's inputs, for every day of a rate's history, each from that day's past alone.

Mirroring a rate's moves leaves its *conditions* as they are, and turns its *signals* round. The
forecast's centre is a sum of signals, so the model cannot learn that rates have mostly fallen.
Rates are in percent, and spans in business days, whatever the series' frequency.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forecaster.arrays import Floats
from forecaster.features.curve import Slopes
from forecaster.features.volatility import decayed_sum, ewma

SPANS = (1, 2, 5, 10, 21, 42, 63, 126, 252, 504)
# Each half-life, with the fewest observations that it may come to in sparser data.
HALF_LIVES = ((3, 1), (10, 2), (40, 4), (160, 10), (640, 30))
LEAST_MOVE = 0.0005  # a day, which keeps the scale of a rate that stands still above zero
MOST_NEW_MOVE = 4  # usual moves, that count as a signal before the next value has confirmed them
OWN_SIGNALS = ("change 1", "change 5", "change 21", "change 63", "change 252", "above mean 2",
    "above mean 10", "direction 5", "unusual forward", "longer change 5")  # fmt: skip
OWN_RIDGE = 30  # independent outcomes, at which the series' own regression is half shrunk
USUAL_ROOM, NO_FLOOR = 4.0, 1e6  # what the conditions of a spread see, and what squeezes its falls
Named = dict[str, Floats]


def lagged(values: Floats, steps: int) -> Floats:
    """Return the values so many observations earlier, with the first standing in before that."""
    return values[np.maximum(np.arange(len(values)) - steps, 0)]


def squashed(values: Floats, limit: float = 3) -> Floats:
    return limit * np.tanh(values / limit)


@dataclass(frozen=True, eq=False)
class RateState:
    """What describes a rate on each day, whatever the horizon."""

    rate: Floats
    spacing: float  # business days from one observation to the next
    usual_move: Floats  # from one observation to the next
    slow_move: Floats  # the same, as moves over weeks and months imply it
    stillness: Floats  # the share of observations without a move
    room: Floats  # down to zero, or further for a rate that has been negative
    conditions: Named
    signals: Named  # in percent


class PooledInputs(NamedTuple):
    conditions: Floats  # [day, condition]
    signals: Floats  # [day, signal], in units of a random walk's moves
    walk: Floats  # [day]: how far a random walk would move by the horizon
    stillness: Floats
    room: Floats


def rate_state(rate: Floats, spacing: float, has_floor: bool = True) -> RateState:
    """Describe a rate's volatility, persistence, stillness, level and recent moves.

    Without a floor, as for a spread, its level says nothing.
    """
    days, moves = np.arange(len(rate)), np.diff(rate, prepend=rate[0])
    sizes = np.abs(moves)

    def mean(values: Floats, half_life: float, fewest: float) -> Floats:
        return ewma(values, max(half_life / spacing, fewest))

    absolute = [mean(sizes, *each) for each in HALF_LIVES]
    squared = [np.sqrt(mean(sizes**2, *each)) for each in HALF_LIVES[1:]]
    usual = sum(absolute[1:4]) / 4 + sum(squared[1:3]) / 8 + squared[3] / 20
    usual += LEAST_MOVE * np.sqrt(spacing)
    volatilities = {f"volatility {n}": each for n, each in enumerate(absolute + squared)}

    conditions: Named = {}
    for span, fewest in ((5, 2), (21, 3), (63, 4)):
        steps = max(fewest, round(span / spacing))
        size = np.abs(rate - lagged(rate, steps)) / np.sqrt(np.clip(days, 1, steps))
        volatilities[f"quick {span}"] = mean(size, 1.5 * span, steps)
        volatilities[f"slow {span}"] = mean(size, 400, 4 * steps)
        far, near = (mean(each / usual, 750, 10 * steps) + 0.05 for each in (size, sizes))
        conditions[f"variance ratio {span}"] = np.log(far / near)
    conditions |= {name: np.log(each / usual + 0.1) for name, each in volatilities.items()}
    surprise = squashed(moves / lagged(usual, 1))
    for life in ((60, 12), (500, 40)):
        variance = mean(surprise**2, *life) + 0.1 + 3 / (days + 1)
        conditions[f"autocorrelation {life}"] = (
            3 * mean(surprise * lagged(surprise, 1), *life) / variance
        )

    is_still = (sizes < 1e-9) & (days > 0)
    stillness, moved = (
        mean(is_still.astype(float), 250, 12),
        np.maximum.accumulate(days * ~is_still),
    )
    # The lowest level seen fades by a tenth of a point a year.
    fading = 0.1 * days * spacing / 252
    lowest = np.minimum(fading + np.minimum.accumulate(mean(rate, 10, 0.3) - fading), 0)
    room = rate - np.minimum(3 * lowest, rate)
    if not has_floor:
        lowest, room = np.zeros(len(rate)), np.full(len(rate), USUAL_ROOM)
    conditions |= {
        "still lately": 2 * mean(is_still.astype(float), 20, 4),
        "still": 2 * stillness,
        "since a move": np.log1p((days - moved) * spacing) / 3,
        "spacing": np.full(len(rate), np.log(spacing) / 2),
        "youth": 2 / np.sqrt(1 + days / 20),
        "room": np.log(room + 0.25),
        "near the floor": 2 * np.exp(-2 * room),
        "has been negative": np.tanh(-15 * lowest),
        "volatility": np.log(usual / np.sqrt(spacing)) + 3.3,
    }
    slow = np.mean(
        [volatilities[each] for each in ("quick 5", "quick 21", "slow 21", "slow 63")], 0
    )

    # One wild value must not set a trend, so the newest move counts only up to a limit.
    before = lagged(usual, 1)
    newest = np.clip(moves, -MOST_NEW_MOVE * before, MOST_NEW_MOVE * before)
    now, signals = rate - moves + newest, Named()
    for span in SPANS:
        steps = max(1, round(span / spacing))
        signals[f"change {span}"] = (
            (now - lagged(rate, steps)) * min(1, np.sqrt(span / spacing)) / np.sqrt(steps)
        )
    for span in (2, 10, 40, 750):
        signals[f"above mean {span}"] = (now - lagged(mean(rate, span, 0.5), 1)) / np.sqrt(
            max(span / spacing, 1) + 1
        )
    for span in (5, 30):
        independent = 2 * max(span / spacing, 1) / (1.02 - stillness)
        signals[f"direction {span}"] = before * mean(np.sign(moves), span, 1) * np.sqrt(independent)
    last_move = np.where(moved == days, newest, moves[moved])
    signals["last move"] = (
        last_move * np.exp((moved - days) * spacing / 126) * np.sqrt(1 - stillness.clip(0, 1))
    )
    signals["above median"] = now - np.median(
        [now, *(lagged(rate, n) for n in range(1, 5))], axis=0
    )
    # A policy step stays where other jumps fade, and is often followed by another.
    steps_taken = np.where(sizes > np.maximum(5 * before, 0.15), moves, 0)
    for span in (5, 63):
        taken = decayed_sum(steps_taken, max(span / spacing, 0.5)) / np.sqrt(max(span / spacing, 1))
        signals[f"steps {span}"] = lagged(taken, 1)
        conditions[f"steps {span}"] = np.log1p(np.abs(taken) / usual)
    room = room if has_floor else np.full(len(rate), NO_FLOOR)
    return RateState(rate, spacing, usual, slow, stillness, room, conditions, signals)


def pooled_inputs(
    state: RateState, horizon: int, curve: Slopes, tenor: float | None
) -> PooledInputs:
    """Add what depends on the horizon. `tenor` is the series' own, if the curve's are known."""
    share = 0.7 * min(1, np.log(horizon) / np.log(21))
    unit = (1 - share) * state.usual_move + share * (state.slow_move + 0.2 * state.usual_move)
    walk, reach = unit * np.sqrt(horizon), np.log(horizon * state.spacing / 40) / 1.5
    signals = {name: each / unit for name, each in state.signals.items()}
    signals |= _curve_signals(state, curve, unit, walk)
    longer_moves = np.nan_to_num(np.abs(np.diff(curve.longer, prepend=np.nan)))
    longer_volatility = ewma(longer_moves, max(30 / state.spacing, 4)) / state.usual_move
    conditions = state.conditions | {
        "horizon": reach,
        "horizon squared": reach**2 / 2,
        "few steps": 1 / np.sqrt(horizon),
        "persistence": np.log(unit / state.usual_move),
        "has forward": np.isfinite(curve.forward),
        "has shorter": np.isfinite(curve.shorter),
        "has tenors": tenor is not None,
        "tenor": np.log1p(tenor or 0) / 2,
        "reach": np.nan_to_num(curve.reach) * (tenor is not None),
        "longer volatility": np.isfinite(curve.longer) * np.log(longer_volatility + 0.2),
    }
    own_conditions, own_signals = _own_record(state, horizon, signals, walk)
    conditions, signals = conditions | own_conditions, signals | own_signals
    for name in ("forward", "unusual forward", "longer", "shorter", "change 5", "change 21",
        "change 63", "change 252", "above mean 2", "own forecast"):  # fmt: skip
        conditions[f"size of {name}"] = np.log1p(np.abs(signals[name]))
    for one, other in (
        ("change 5", "change 63"),
        ("unusual forward", "change 63"),
        ("change 21", "change 252"),
    ):
        conditions[f"{one} with {other}"] = np.tanh(signals[one]) * np.tanh(signals[other])
    table = np.transpose(np.broadcast_arrays(*conditions.values()))
    return PooledInputs(
        table, np.transpose(list(signals.values())), walk, state.stillness, state.room
    )


def _curve_signals(state: RateState, curve: Slopes, unit: Floats, walk: Floats) -> Named:
    """Measure the slopes, also against their own past, which holds the usual term premium."""

    def unusual(values: Floats, half_life: float) -> Floats:
        known, life = np.isfinite(values), max(half_life / state.spacing, 2)
        values = np.nan_to_num(values)
        return known * (
            values - decayed_sum(values, life) / (decayed_sum(known.astype(float), life) + 1e-9)
        )

    priced, above = curve.forward - state.rate, state.rate - curve.shorter
    signals = {
        "forward": np.nan_to_num(priced) / walk,
        "unusual forward": unusual(priced, 750) / walk,
        "new forward": unusual(priced, 40) / walk,
        "longer": unusual(curve.longer - state.rate, 500) / unit / 8,
        "shorter": unusual(above, 500) / unit / 8,
        "new shorter": unusual(above, 10) / unit / 3,
    }
    for span in (1, 5, 21):
        steps = max(1, round(span / state.spacing))
        change = np.nan_to_num(curve.longer - lagged(curve.longer, steps))
        signals[f"longer change {span}"] = change / unit / np.sqrt(steps)
    return signals


def _decayed_products(left: Floats, right: Floats, half_life: float, every: int) -> Floats:
    """Return the decayed sums of two tables' outer products, on the first day and every so many."""
    kept = (len(left) - 1) // every + 1

    def in_blocks(table: Floats) -> Floats:
        padded = np.pad(table, ((every - 1, 0), (0, 0)))
        return padded[: kept * every].reshape(kept, every, -1)

    fading = 0.5 ** (np.arange(every)[::-1, None] / half_life)
    sums = (in_blocks(left) * fading).swapaxes(1, 2) @ in_blocks(right)
    return decayed_sum(sums, half_life / every)


def _own_record(
    state: RateState, horizon: int, signals: Named, walk: Floats
) -> tuple[Named, Named]:
    """Sum up the series' own outcomes at this horizon, and regress them on its signals.

    Each day has only the outcomes that had come by then. Few of them count for little.
    """
    days, life = np.arange(len(walk)), max(1000 / state.spacing, 8 * horizon)
    has_come = (days >= horizon).astype(float)
    outcome = has_come * (state.rate - lagged(state.rate, horizon)) / lagged(walk, horizon)
    independent = decayed_sum(has_come, life) / horizon

    def mean(values: Floats, usual: float, weight: float = 10) -> Floats:
        return (decayed_sum(values * has_come, life) / horizon + weight * usual) / (
            independent + weight
        )

    now, target = (
        squashed(np.transpose([signals[name] for name in OWN_SIGNALS])),
        squashed(outcome, 4),
    )
    then, every = lagged(now, horizon) * has_come[:, None], max(1, round(10 / state.spacing))
    products = _decayed_products(then, np.column_stack([then, target]), life, every) / horizon
    slopes = np.linalg.solve(
        products[..., :-1] + OWN_RIDGE * np.eye(len(OWN_SIGNALS)), products[..., -1:]
    )
    forecast, variance = (now * slopes[days // every, :, 0]).sum(axis=1), mean(target**2, 1)
    conditions = {
        "own size": np.log(mean(np.minimum(np.abs(outcome), 8), 1, 3)),
        "own bulk": 2 * np.log(mean(np.sqrt(np.abs(outcome)), 0.85, 3)),
        "own stillness": 2 * mean((np.abs(outcome) < 1e-9).astype(float), 0, 1),
        "own skill": 4 * mean(target**2 - (target - lagged(forecast, horizon)) ** 2, 0) / variance,
    }
    for name in ("change 5", "change 63", "unusual forward"):
        signal = then[:, OWN_SIGNALS.index(name)]
        conditions[f"own {name}"] = (
            3 * mean(signal * target, 0) / np.sqrt(mean(signal**2, 1) * variance)
        )
    return conditions, {"own forecast": 2 * forecast, "own drift": 2 * mean(target, 0)}
