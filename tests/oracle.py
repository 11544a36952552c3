"""Networks in plain NumPy, written from the paper's definitions and sharing no product code."""

from itertools import permutations, product

import numpy as np


def unpack(network, weights):
    """([(weights [input, unit], bias [unit])], direct weights)"""
    layers, rest = [], np.array(weights, float)
    sizes = [network.inputs, *network.hidden, 1]
    for before, units in zip(sizes, sizes[1:], strict=False):  # noqa: RUF007
        block, rest = np.split(rest, [units * (before + 1)])
        block = block.reshape(units, before + 1)
        layers.append((block[:, 1:].T, block[:, 0]))
    return layers, rest


def pack(layers, direct):
    return np.concatenate([*(np.column_stack([b, w.T]).ravel() for w, b in layers), direct])


def forward(layers, direct, activation, inputs):
    nodes = inputs
    for w, b in layers[:-1]:
        net = nodes @ w + b
        nodes = np.tanh(net) if activation == "tanh" else 1 / (1 + np.exp(-net))
    w, b = layers[-1]
    return (nodes @ w + b)[:, 0] + (inputs @ direct if len(direct) else 0)


def output(network, weights, inputs):
    return forward(*unpack(network, weights), network.activation, inputs)


def objective(network, weights, inputs, target, counts, decay, knee):
    miss = np.abs(output(network, weights, inputs) - target)
    error = miss**2 if np.isinf(knee) else np.where(miss < knee, miss**2, 2 * knee * miss - knee**2)
    layers, direct = unpack(network, weights)
    if network.activation == "logistic":
        layers[1:] = [(w, b + w.sum(axis=0) / 2) for w, b in layers[1:]]
    return np.average(error, weights=counts) + decay * np.sum(pack(layers, direct) ** 2)


def act(network, weights, element):
    """`element` has, for each hidden layer, an order and the signs that follow it."""
    layers, direct = unpack(network, weights)
    for depth, (order, signs) in enumerate(element):
        (w, b), (v, c) = layers[depth : depth + 2]
        order, signs = list(order), np.array(signs)
        if network.activation == "logistic":
            c = c + v[order][signs < 0].sum(axis=0)
        layers[depth] = w[:, order] * signs, b[order] * signs
        layers[depth + 1] = v[order] * signs[:, None], c
    return pack(layers, direct)


def group(network):
    return product(
        *(product(permutations(range(n)), product((1, -1), repeat=n)) for n in network.hidden)
    )


def norm(network, weights):
    if network.activation == "tanh":
        return np.linalg.norm(weights)
    ends = [
        b + side(w, 0).sum(axis=0)
        for w, b in unpack(network, weights)[0][1:]
        for side in (np.maximum, np.minimum)
    ]
    return np.abs(np.concatenate([weights, *ends])).max()


def distance(network, x, y):
    return min(norm(network, x - act(network, y, element)) for element in group(network))


def slopes(function, point, step=1e-6):
    """Central differences; the last axis runs over the point's coordinates."""
    nudges = step * np.eye(len(point))
    return np.stack([function(point + e) - function(point - e) for e in nudges], -1) / (2 * step)


def transfer(network, net):
    logistic = (1 + np.tanh(net / 2)) / 2
    if network.activation == "staircase":
        return np.round(logistic * (network.form - 1)) / (network.form - 1)
    return {
        "tanh": np.tanh(net),
        "logistic": logistic,
        "stretched": np.clip(0.5 + network.form * (logistic - 0.5), 0, 1),
        "sinusoid": 0.5 + 0.5 * np.sin(net),
    }[network.activation]


def surveyed(network, weights, inputs):
    """[row, output] of any network of the survey. A regression's hidden units are centred."""
    sizes, nodes, rest = [*network.hidden, network.classes or 1], inputs, np.array(weights, float)
    is_tanh = network.activation == "tanh"
    for depth, units in enumerate(sizes):
        is_last = depth == len(sizes) - 1
        fed = np.column_stack(
            [np.ones(len(inputs)), nodes, *[inputs] * (is_last and network.has_direct)]
        )
        block, rest = np.split(rest, [units * fed.shape[1]])
        net = fed @ block.reshape(units, -1).T
        nodes = transfer(network, net) - (0 if network.classes or is_tanh else 0.5)
    if not network.classes:
        return net
    return (1 + nodes) / 2 if is_tanh else nodes


def height(landscape, weights):
    found, wanted = surveyed(landscape.network, weights, landscape.inputs), landscape.targets
    knee, exponent, is_entropy = landscape.loss
    miss = np.abs(found - wanted)
    error = miss**exponent
    if is_entropy:
        error = -wanted * np.log(found) - (1 - wanted) * np.log(1 - found)
    elif np.isfinite(knee):
        error = np.where(miss < knee, miss**2, 2 * knee * miss - knee**2)
    penalty = np.sum(weights**2)
    if landscape.drift != 1:
        penalty += (landscape.drift - 1) * unpack(landscape.network, weights)[0][-1][1][0] ** 2
    return np.average(error.mean(axis=1), weights=landscape.counts) + landscape.decay * penalty
