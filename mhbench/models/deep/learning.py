"""Training a deep network by Adam, and running a trained one."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from mhbench.arrays import Floats, Ints
from mhbench.models.deep.layers import Network

if TYPE_CHECKING:
    from mhbench.models.deep.trained import TrainedNetwork

BLOCK = 512
"""Rows are predicted so many at a time, which keeps a layer's outputs in the cache."""
AVERAGED_EPOCHS = 2
LEAST_GAIN = 0.001
"""An epoch that lowers the validation loss by a smaller share does not put off the stop."""
_GLOBALS = threading.Lock()


class Rows(NamedTuple):
    window: Tensor
    further: Tensor
    y: Tensor
    weights: Tensor

    @classmethod
    def of(cls, *arrays: Floats, device: str) -> Self:
        return cls(*(torch.tensor(each, dtype=torch.float32, device=device) for each in arrays))

    def batches(self, size: int, order: Ints | None = None) -> Iterator[Self]:
        parts = self if order is None else (each[torch.as_tensor(order)] for each in self)
        batches = zip(*(each.split(size) for each in parts), strict=True)
        return (type(self)(*batch) for batch in batches)


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    penalty: float
    dropout: float
    batch_size: int
    epochs: int
    patience: int
    seed: int
    device: str


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def train(
    blank: "TrainedNetwork", rows: Rows, held: Rows | None, schedule: Schedule
) -> tuple["TrainedNetwork", Floats]:
    """The network, and each epoch's training and validation loss.

    What is validated and kept is a moving average of the weights, since single steps are noisy.
    With `held` rows it stops early, and keeps the epoch with their lowest loss.
    """
    with _repeatable(schedule.seed, schedule.device):
        network, average = (_built(blank).to(schedule.device) for _ in range(2))
        network.dropout.p = schedule.dropout
        epochs = _epochs(network, average, rows, schedule, blank.classifies)
        losses, lowest, last_gain = [], np.inf, 0
        for epoch, loss in enumerate(epochs):
            checked = _mean_loss(average, held, blank.classifies) if held else loss
            if not np.isfinite(loss + checked):
                raise FloatingPointError("The network's training diverged.")
            losses.append((loss, checked))
            if checked < lowest * (1 - LEAST_GAIN) or not held:
                last_gain = epoch
            if checked < lowest or not held:
                lowest, weights = checked, parameters_to_vector(average.parameters()).detach()
            if epoch - last_gain >= schedule.patience:
                break
    return replace(blank, weights=weights.cpu().numpy()), np.array(losses)


def outputs(trained: "TrainedNetwork", window: Floats, further: Floats) -> Floats:
    """Always on the processor, so that a model predicts the same wherever it was trained."""
    with _repeatable(seed=0, device="cpu"), torch.no_grad():
        network = _built(trained)
        vector_to_parameters(torch.tensor(trained.weights), network.parameters())
        blocks = (
            torch.tensor(each, dtype=torch.float32).split(BLOCK) for each in (window, further)
        )
        return torch.cat(list(map(network, *blocks))).double().numpy()


def _built(trained: "TrainedNetwork") -> Network:
    sizes = trained.window.shape, len(trained.further), len(trained.y_mean)
    return Network(trained.name, trained.units, *sizes)


def _epochs(
    network: Network, average: Network, rows: Rows, schedule: Schedule, classifies: bool
) -> Iterator[float]:
    """Train both, and give each epoch's mean loss."""
    weights = list(network.parameters())
    pairs = [(a.data, w.data) for a, w in zip(average.parameters(), weights, strict=True)]
    adam = torch.optim.Adam(
        weights, schedule.learning_rate, weight_decay=schedule.penalty, fused=True
    )
    rng, count, step = np.random.default_rng(schedule.seed), len(rows.y), 0
    span = AVERAGED_EPOCHS * count / schedule.batch_size
    for _ in range(schedule.epochs):
        total = torch.zeros((), device=schedule.device)
        for batch in rows.batches(schedule.batch_size, rng.permutation(count)):
            adam.zero_grad()
            loss = _summed_loss(network, batch, classifies)
            # A short last batch takes a step in proportion to its rows.
            (loss / schedule.batch_size).backward()
            adam.step()
            step, total = step + 1, total + loss.detach()
            for mean, latest in pairs:
                mean.lerp_(latest, 1 / min(step, span))
        yield total.item() / rows.weights.sum().item()


def _summed_loss(network: Network, rows: Rows, classifies: bool) -> Tensor:
    said = network(rows.window, rows.further)
    if classifies:
        return nn.functional.cross_entropy(said, rows.y, reduction="none") @ rows.weights
    return nn.functional.mse_loss(said, rows.y, reduction="sum") / rows.y.shape[1]


@torch.no_grad()
def _mean_loss(network: Network, rows: Rows, classifies: bool) -> float:
    total = sum(_summed_loss(network, each, classifies).item() for each in rows.batches(BLOCK))
    return total / rows.weights.sum().item()


@contextmanager
def _repeatable(seed: int, device: str) -> Iterator[None]:
    """On one thread and with this seed. The user's threads and CPU seed are back afterwards."""
    with _GLOBALS, torch.random.fork_rng(devices=[]):
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        (torch.default_generator if device == "cpu" else torch).manual_seed(seed)
        # A penalty drives idle weights to subnormal numbers, whose arithmetic is very slow.
        torch.set_flush_denormal(True)
        try:
            yield
        finally:
            torch.set_flush_denormal(False)
            torch.set_num_threads(threads)
