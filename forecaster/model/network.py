"""The shape of a network, and where each weight lies in its flat vector.

Nodes are numbered: 0 is the constant 1, then the inputs, the hidden units layer by layer, and the
output. The vector holds each unit in turn: its bias, then a weight for each node of the layer
before it. Direct input-to-output weights come last.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
Activation = Literal["tanh", "logistic"]


class Layer(NamedTuple):
    """Positions in the flat vector of what feeds one layer."""

    bias: Indices  # [unit]
    weights: Indices  # [input, unit]


@dataclass(frozen=True)
class Network:
    inputs: int
    hidden: tuple[int, ...]
    activation: Activation = "tanh"
    has_direct: bool = False

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        """The hidden layers, then the output."""
        layers, first = [], 0
        for before, units in pairwise((self.inputs, *self.hidden, 1)):
            block = first + np.arange(units * (before + 1)).reshape(units, before + 1)
            layers.append(Layer(block[:, 0], block[:, 1:].T))
            first += block.size
        return tuple(layers)

    @cached_property
    def direct(self) -> Indices:
        return np.arange(self.size - self.inputs * self.has_direct, self.size)

    @cached_property
    def size(self) -> int:
        sizes = (self.inputs, *self.hidden, 1)
        layered = sum(units * (before + 1) for before, units in pairwise(sizes))
        return layered + self.inputs * self.has_direct

    @cached_property
    def input_weights(self) -> Indices:
        """[unit, input]: the weights of each unit that reads the inputs."""
        return np.vstack([self.layers[0].weights.T, self.direct.reshape(-1, self.inputs)])

    @cached_property
    def unit_starts(self) -> Indices:
        """Where each unit's weights begin, and at the end the size."""
        return np.concatenate([*(layer.bias for layer in self.layers), [self.size]])

    @cached_property
    def sources(self) -> Indices:
        """The node that each weight multiplies."""
        sources, first = np.zeros(self.size, np.int64), 1
        for layer in self.layers:
            sources[layer.weights] = first + np.arange(len(layer.weights))[:, None]
            first += len(layer.weights)
        sources[self.direct] = 1 + np.arange(len(self.direct))
        return sources

    @cached_property
    def targets(self) -> Indices:
        """The unit that each weight feeds, counted from the first hidden one."""
        return np.repeat(np.arange(sum(self.hidden) + 1), np.diff(self.unit_starts))

    @property
    def gain(self) -> float:
        """A centred unit gives g tanh(g x): the logistic function less ½ is ½ tanh(x / 2)."""
        return 0.5 if self.activation == "logistic" else 1.0

    @property
    def symmetries(self) -> tuple[int, ...]:
        """For each hidden layer, the number of ways to permute and flip its units."""
        return tuple(math.factorial(units) * 2**units for units in self.hidden)

    def centred(self, weights: Floats) -> Floats:
        """Weights that give the same function with hidden units centred on zero.

        For logistic units each later bias b becomes c = b + ½Σv. In these terms a symmetry only
        moves weights and changes their signs, as it does for tanh.
        """
        return self._shift_biases(weights, 1 - self.gain)

    def uncentred(self, weights: Floats) -> Floats:
        return self._shift_biases(weights, self.gain - 1)

    def _shift_biases(self, weights: Floats, share: float) -> Floats:
        shifted = np.array(weights, np.float64)
        if share:
            for layer in self.layers[1:]:
                shifted[..., layer.bias] += share * weights[..., layer.weights].sum(axis=-2)
        return shifted
