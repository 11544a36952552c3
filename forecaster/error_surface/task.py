"""From a trial and its data to the landscape to train on, and the point to start from."""

from __future__ import annotations  # so that naming a class of `nn` does not load numba

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, cast

import numpy as np

from forecaster import nn
from forecaster.arrays import Floats, Indices
from forecaster.data.cases import Cases, read_sheet
from forecaster.data.recipe import Source
from forecaster.data.series import Series, Table
from forecaster.error_surface.compatibility import check_pairing
from forecaster.error_surface.trial import DATASETS, Trial
from forecaster.errors import ForecasterError
from forecaster.features.design_matrix import MOST_WEIGHTS
from forecaster.features.history import history_of
from forecaster.models.ensemble.bootstrap import block_starts, starting_weights
from forecaster.models.ensemble.run import Run, plain_training, prepared
from forecaster.models.ensemble.selection import STUCK_MARGIN
from forecaster.models.fitting.training import Stream, Training
from forecaster.nn.graph import Loss
from forecaster.nn.network import Activation, Network
from forecaster.resources import resource
from forecaster.settings.forecast import Settings
from forecaster.workers import ONE_BLAS_THREAD, Workers

EPOCHS = {"backprop": 300, "online": 150, "lm": 30, "scg": 60, "vss": 30}
USUAL_EPOCHS = 100
UNBALANCE = 4  # as in the paper's Appendicitis table, 85 to 21
MOST_WORK = 2e7  # rows x weights, at which a surface takes some ten seconds
_CLASSES_STREAM, _START_STREAM = range(2)


class Forecasting(NamedTuple):
    """A forecast's rows, and the weight decay that it chose."""

    name: str
    training: Training
    decay: float
    run: Run | None = None  # if the forecast has been fitted


@dataclass(frozen=True, eq=False)
class Task:
    """A landscape to train on, and the weights to start from."""

    name: str
    trial: Trial  # with everything filled in that the data decided
    landscape: nn.Landscape
    start: Floats  # centred
    notes: tuple[str, ...] = ()
    is_replay: bool = False  # whether this is the very fit that made a member


def forecasting(
    series: Series, settings: Settings, table: Table | None, workers: Workers
) -> Forecasting:
    """Return a forecast's rows and weight decay, without fitting the forecast itself."""
    history = history_of(series, settings, table, workers)
    with ONE_BLAS_THREAD:
        return Forecasting(series.name, *prepared(history, plain_training(history))[:2])


def task_for(trial: Trial, data: Run | Forecasting | Cases | None) -> Task:
    """Return a trial's task. `data` is needed only for a forecast's rows or the user's table."""
    if isinstance(data, Run):
        data = Forecasting(data.series.name, data.fits.training, data.fits.problem.decay, data)
    if trial.dataset == "forecast":
        if not isinstance(data, Forecasting):
            raise ForecasterError("There is no forecast. Run one, or pick other data.", "dataset")
        return _forecast_task(trial, data)
    if trial.dataset != "table":
        data = built_in(trial.dataset, trial.bits)
    if not isinstance(data, Cases):
        raise ForecasterError("Open a table with a class column first.", "dataset")
    return _classification_task(trial, data)


@cache
def built_in(dataset: str, bits: int = 2) -> Cases:
    """Return one of the data sets that come with the product."""
    if dataset in ("xor", "parity"):
        bits = 2 if dataset == "xor" else bits
        digits = np.arange(2**bits)[:, None] >> np.arange(bits) & 1
        name = "XOR" if dataset == "xor" else f"{bits}-bit parity"
        return Cases(name, 1.0 * digits, digits.sum(axis=1) % 2, ("even", "odd"))
    cases = read_sheet(Source(str(resource(f"samples/{dataset}.csv")))).cases()
    return replace(cases, name=DATASETS[dataset], notes=())


def _filled(trial: Trial, usual: dict[str, Any]) -> Trial:
    """Return the trial with the `usual` value of each setting that it leaves open."""
    usual = usual | {"through": "last"} if trial.projection == "weights" else usual
    full = replace(trial, **{k: v for k, v in usual.items() if getattr(trial, k) is None})
    ends, wanted = cast(Any, full.network), usual["network"]
    if (ends[0], ends[-1]) != (wanted[0], wanted[-1]):
        suited = "-".join(map(str, (wanted[0], *ends[1:-1], wanted[-1])))
        message = f"The network must begin and end as this data does. Use {suited}."
        raise ForecasterError(message, "network")
    check_pairing(full)
    return replace(full, epochs=full.epochs or EPOCHS.get(str(full.trainer), USUAL_EPOCHS))


def _network(trial: Trial, rows: int, classes: int) -> Network:
    assert trial.network
    form = {"stretched": trial.stretch, "staircase": trial.stairs}.get(str(trial.activation), 0)
    activation = cast(Activation, trial.activation)
    inputs, *hidden, _ = trial.network
    network = Network(inputs, tuple(hidden), activation, bool(trial.direct), classes, form)
    if network.size > (most := min(MOST_WEIGHTS, int(MOST_WORK / rows))):
        raise ForecasterError(
            f"The network has {network.size:,} weights. A surface over {rows:,} rows allows at "
            f"most {most:,}: use fewer units or rows.",
            "network",
        )
    return network


def _loss(trial: Trial, knee: float = math.inf) -> Loss:
    return Loss(
        knee if trial.error == "robust" else math.inf,
        trial.exponent if trial.error == "power" else 2.0,
        trial.error == "entropy",
    )


def _uniform_weights(trial: Trial, size: int) -> Floats:
    rng = np.random.default_rng([trial.seed or 0, _START_STREAM])
    return (trial.start_range or 0) * rng.uniform(-1, 1, size)


def _forecast_task(given: Trial, data: Forecasting) -> Task:
    training, own = data.training, data.training.network
    rows, settings = training.design, training.settings
    usual = {
        "network": own.sizes,
        "direct": own.has_direct and len(given.network or own.sizes) > 2,
        "activation": own.activation,
        "error": settings.error,
        "weight_decay": data.decay,
        "trainer": "bfgs",
        "seed": settings.seed,
        "through": "mean",
        "height": "log",
    }
    if given.trainer in (None, "bfgs"):
        usual["epochs"] = min(max(settings.most_iterations, 3), 5000)
    trial = _filled(given, usual)
    if trial.member and trial.member > settings.replicates:
        message = f"The forecast has members 1 to {settings.replicates:,}."
        raise ForecasterError(message, "member")
    network, decay = _network(trial, len(rows.target), 0), trial.weight_decay or 0.0
    changed = replace(settings, seed=trial.seed or 0, error="robust")
    varied = replace(training, network=network, settings=changed)
    problem, counts = varied.problem(decay), training.blocks.every_row()
    start = problem.random_weights(varied.rng(Stream.FULL_DATA, 0))
    if trial.member:
        counts = training.blocks.counts(block_starts(training, trial.member - 1))
        start = starting_weights(varied, problem, trial.member - 1)
    start = network.centred(start)
    loss = _loss(trial, problem.loss.knee)
    landscape = nn.Landscape(
        network, rows.inputs, rows.target[:, None], counts, loss, decay, problem.drift
    )
    as_fitted = trial.trainer == "bfgs" and trial.epochs == settings.most_iterations
    is_own = as_fitted and trial.fits_alike(_filled(Trial(member=trial.member), usual))
    notes, is_replay = (
        _member_note(data, trial.member - 1) if trial.member and is_own else ((), False)
    )
    return Task(
        f"{data.name}, member {trial.member}" if trial.member else data.name,
        trial,
        landscape,
        start if trial.start_range is None else _uniform_weights(trial, network.size),
        notes,
        is_replay,
    )


def _member_note(data: Forecasting, member: int) -> tuple[tuple[str, ...], bool]:
    """Return a note if a member's own fit is stuck, and whether that fit is the member."""
    if not data.run:
        return (), data.training.settings.stuck != "replace"
    excess, is_replaced = data.run.fits.bootstrap.excess[member], data.run.members.replaced[member]
    if not excess > STUCK_MARGIN:
        return (), not is_replaced
    note = f"This fit is stuck: it ends {100 * excess:,.0f} % above a restart from the best fit."
    if is_replaced:
        note += " The forecast uses that restart instead."
    return (note,), not is_replaced


def _classification_task(given: Trial, cases: Cases) -> Task:
    inputs, classes = cases.inputs.shape[1], len(cases.classes)
    is_parity = given.dataset in ("xor", "parity")
    usual = {
        "network": (inputs, inputs if is_parity else 4, classes),
        "direct": False,
        "activation": "logistic",
        "error": "squared",
        "weight_decay": 0.0,
        "trainer": "lm" if is_parity else "backprop",
        "start_range": 1.0 if is_parity else 0.5,
        "seed": 0,
        "through": "zero",
        "height": "log" if given.error == "power" and given.exponent > 8 else "linear",
    }
    if is_parity and given.trainer in (None, "lm"):
        usual["epochs"] = USUAL_EPOCHS
    trial = _filled(given, usual)
    taken = _drawn_rows(cases.labels, trial)
    network, raw = _network(trial, len(taken), classes), cases.inputs[taken]
    raw = raw / np.maximum(np.abs(raw).max(axis=0), 1e-300)  # so that no square overflows
    scaled = (raw - raw.mean(axis=0)) / np.where(np.ptp(raw, axis=0), raw.std(axis=0), 1)
    targets = np.clip(np.eye(classes)[cases.labels[taken]], trial.soften, 1 - trial.soften)
    once, decay = np.ones(len(taken), np.int64), trial.weight_decay or 0.0
    landscape = nn.Landscape(network, scaled, targets, once, _loss(trial), decay)
    notes = cases.notes
    if trial.balance != "given":
        sizes = " to ".join(f"{size:,}" for size in np.bincount(cases.labels[taken]))
        notes += (f"The classes are drawn {sizes}.",)
    return Task(cases.name, trial, landscape, _uniform_weights(trial, network.size), notes)


def _drawn_rows(labels: Indices, trial: Trial) -> Indices:
    """Return the rows to train on, drawn at random from each class that has too many."""
    sizes = np.bincount(labels)
    if trial.balance == "balanced":
        sizes[:] = sizes.min()
    elif trial.balance == "unbalanced":
        sizes[1:] = np.minimum(sizes[1:], math.ceil(sizes[0] / UNBALANCE))
    rng = np.random.default_rng([trial.seed or 0, _CLASSES_STREAM])
    drawn = [rng.permutation(np.flatnonzero(labels == c))[:size] for c, size in enumerate(sizes)]
    return np.sort(np.concatenate(drawn))
