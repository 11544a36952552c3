import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecaster.nn import fitting
from forecaster.nn.evaluation import jacobian, outputs
from forecaster.nn.fitting import Problem
from forecaster.nn.graph import SQUARED, Loss, graph_of
from forecaster.nn.head_start import give_head_start
from forecaster.nn.landscape import Landscape
from forecaster.nn.network import Network
from tests import oracle

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
rngs = st.integers(0, 2**32).map(np.random.default_rng)
networks = st.builds(
    Network,
    st.integers(1, 6),
    st.lists(st.integers(1, 5), min_size=1, max_size=3).map(tuple),
    st.sampled_from(["tanh", "logistic"]),
    st.booleans(),
)
row_counts = st.sampled_from([9, 63, 64, 65, 200])


@pytest.mark.parametrize(
    ("activation", "function"), [("tanh", np.tanh), ("logistic", lambda x: 1 / (1 + np.exp(-x)))]
)
def test_the_rational_transfer_function_is_accurate_everywhere(activation, function):
    x = np.concatenate([np.linspace(-20, 20, 100_001), [-500, 500]])
    found = outputs(Network(1, (1,), activation), np.array([[0.0, 1, 0, 1]]), x[:, None])[0]
    assert np.abs(found - function(x)).max() < 1.3e-6


@seeded
@given(networks, rngs, row_counts, st.sampled_from([0, 0.1]), st.sampled_from([math.inf, 0.7]))
def test_the_gradient_matches_finite_differences(network, rng, rows, decay, knee):
    inputs, target = rng.normal(size=(rows, network.inputs)), rng.normal(size=rows)
    weights, counts = rng.normal(size=network.size), rng.multinomial(rows, np.ones(rows) / rows)
    problem = Problem(network, inputs, target, decay, Loss(knee))

    def objective(centred):
        plain = network.uncentred(centred)
        return oracle.objective(network, plain, inputs, target, counts, decay, knee)

    centred = network.centred(weights)
    assert problem.fit(weights, counts, 0).objective == pytest.approx(objective(centred), rel=2e-5)
    expected = oracle.slopes(objective, centred)
    landscape = Landscape(network, inputs, target[:, None], counts, Loss(knee), decay)
    assert landscape.slope(centred)[1] == pytest.approx(expected, rel=1e-4, abs=1e-4)


@seeded
@given(networks, rngs, row_counts)
def test_the_jacobian_matches_finite_differences(network, rng, rows):
    inputs, weights = rng.normal(size=(rows, network.inputs)), rng.normal(size=network.size)
    expected = oracle.slopes(
        lambda centred: oracle.output(network, network.uncentred(centred), inputs),
        network.centred(weights),
    )
    assert np.allclose(jacobian(network, weights, inputs), expected, atol=1e-4)


@pytest.mark.parametrize("dense_limit", [0, 250], ids=["limited", "dense"])
@pytest.mark.parametrize("activation", ["tanh", "logistic"])
@pytest.mark.parametrize("knee", [math.inf, 0.2])
def test_a_fit_ends_on_level_ground(monkeypatch, dense_limit, activation, knee):
    monkeypatch.setattr(fitting, "DENSE_LIMIT", dense_limit)
    network, rng = Network(3, (3,), activation, True), np.random.default_rng(1)
    inputs = np.cumsum(rng.normal(size=(300, 3)) * [1, 0.2, 0.2], axis=1)
    target = np.sin(2 * inputs[:, 0]) + inputs[:, 2] + 0.2 * rng.normal(size=300)
    counts = rng.multinomial(300, np.ones(300) / 300)
    problem = Problem(network, inputs, target, 1e-4, Loss(knee))
    fit = problem.fit(problem.random_weights(rng), counts, 1000)

    def objective(weights):
        return oracle.objective(network, weights, inputs, target, counts, 1e-4, knee)

    assert fit.objective == pytest.approx(objective(fit.weights), rel=1e-4)
    assert fit.objective < 0.1  # the target's variance is over 1, and the noise's 0.04
    assert np.abs(oracle.slopes(objective, fit.weights)).max() < 2e-3


def test_a_raised_stop_flag_leaves_the_start_as_it_was():
    network, rng = Network(2, (2,)), np.random.default_rng(0)
    problem = Problem(network, rng.normal(size=(50, 2)), rng.normal(size=50), 0)
    start = problem.random_weights(rng)
    fit = problem.fit(start, np.ones(50, np.int64), 100, np.ones(1, bool))
    assert np.allclose(fit.weights, start)


@seeded
@given(networks, rngs)
def test_a_head_start_solves_the_output_unit_and_inverts_the_gauss_newton_matrix(network, rng):
    inputs, target = rng.normal(size=(100, network.inputs)), rng.normal(size=100)
    counts, size = rng.multinomial(64, np.ones(100) / 100), network.size
    rows, damping = np.repeat(np.arange(100), counts), rng.uniform(0.05, 0.2, size)

    def fitted(centred):
        return oracle.output(network, network.uncentred(centred), inputs[rows])

    def matrix_at(centred):
        slopes = oracle.slopes(fitted, centred)
        return slopes, slopes.T @ slopes / 32 + np.diag(damping)

    start, own = rng.normal(0, 0.7, size), slice(network.unit_starts[-2], None)
    slopes, matrix = matrix_at(start)
    expected = start.copy()
    pull = slopes[:, own].T @ (target[rows] - fitted(start)) / 32
    expected[own] += np.linalg.solve(matrix[own, own], pull)

    weights, factors = start[None].copy(), np.zeros((1, size * -(-size // 64) * 64), np.float32)
    table = np.column_stack([inputs, target]).astype(np.float32)
    give_head_start(graph_of(network, SQUARED)[0], table, counts[None], damping, weights, factors)
    assert weights[0] == pytest.approx(expected, abs=1e-3)
    factor = factors.reshape(size, -1)[:, :size]
    assert factor.T @ matrix_at(expected)[1] @ factor == pytest.approx(np.eye(size), abs=5e-3)
