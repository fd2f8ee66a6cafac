"""The compiled kernel against the plain NumPy definition."""

import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from mhbench.data.splitters import OrderedSplit, RandomSplit
from mhbench.models.common.ridge import RIDGES
from mhbench.models.elm import ELM, network
from mhbench.models.elm.objective import CompiledObjective

FITNESSES = ["cv", "holdout", "loo", "train"]


def compiled(data, nodes, fitness="cv", threads=1, **options):
    model, splitter = (
        ELM(**{"ridge": 1e-6} | options),
        RandomSplit() if data.steps is None else OrderedSplit(),
    )
    training = model.prepare(data, splitter, 0, threads)
    return CompiledObjective(training, nodes, fitness, model.activation, model.ridge)


def assert_agree(objective, population, floor=1e-9):
    """`floor` spares exact fits, whose error is nothing but rounding."""
    expected = [objective.definition(vector) for vector in population]
    assert np.isfinite(expected).all()
    assert_allclose(objective(population), expected, rtol=1e-6, atol=floor)


@settings(max_examples=300)
@example(
    seed=996683,
    rows=321,
    inputs=1,
    nodes=14,
    activation="sigmoid",
    fitness="loo",
    ridge=1e-10,
    scaling="standard",
    bound=30,
    job="one target",
)
@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(12, 450),
    inputs=st.integers(1, 9),
    nodes=st.integers(1, 45),
    activation=st.sampled_from(list(network.ACTIVATIONS)),
    fitness=st.sampled_from(FITNESSES),
    ridge=st.sampled_from([1e-6, 1e-7, 1e-7, 1e-2, 1e-10, 0]),
    scaling=st.sampled_from(["unit", "symmetric", "standard"]),
    bound=st.sampled_from([1, 1, 30]),
    job=st.sampled_from(["one target", "no noise", "targets", "classes", "ordered", "repeats"]),
)
def test_the_kernel_agrees_with_the_definition(
    dataset, seed, rows, inputs, nodes, activation, fitness, ridge, scaling, bound, job
):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, inputs))
    if job == "repeats":
        x[rows // 2 :] = x[rng.integers(rows // 2, size=rows - rows // 2)]
    y = np.sin(x @ rng.normal(size=(inputs, 3))) + rng.normal(
        0, 0.1 * (job != "no noise"), (rows, 3)
    )
    data = {
        "targets": dataset(x, y),
        "classes": dataset(x, y.argmax(axis=1), classes="abc"),
        "ordered": dataset(x, y[:, 0], schema={"horizon": 2}, steps=np.arange(rows)),
    }.get(job) or dataset(x, y[:, 0])
    if job == "classes" and (activation in ("hardlim", "relu") or bound > 1):
        activation, bound = "sigmoid", 1  # exact ties between classes are settled by rounding
    objective = compiled(data, nodes, fitness, activation=activation, ridge=ridge, scaling=scaling)
    assert_agree(objective, rng.uniform(-bound, bound, (3, nodes * (inputs + 1))))


@pytest.mark.parametrize("activation", network.ACTIVATIONS)
@pytest.mark.parametrize("fitness", FITNESSES)
@pytest.mark.parametrize("ridge", [1e-6, 0])
def test_dead_saturated_and_surplus_nodes_give_a_sound_fit(dataset, activation, fitness, ridge):
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.random(15), np.full(15, 7.0)])
    objective = compiled(
        dataset(x, rng.random(15)), 40, fitness, activation=activation, ridge=ridge
    )
    extremes = np.outer([0, 1, -1, 1000, -1000], np.ones(120))
    assert_agree(objective, np.vstack([extremes, rng.choice([-1000.0, 1000], (2, 120))]))


@pytest.mark.parametrize("fitness", FITNESSES)
@pytest.mark.parametrize(("nodes", "ridge"), [(30, 1e-6), (100, RIDGES[0])])
def test_usual_candidates_never_leave_the_compiled_path(dataset, fitness, nodes, ridge):
    rng = np.random.default_rng(0)
    x = rng.random((721, 8))
    objective = compiled(dataset(x, np.sin(3 * x).sum(axis=1)), nodes, fitness, ridge=ridge)
    objective.definition = None
    assert np.isfinite(objective(rng.uniform(-1, 1, (30, 9 * nodes)))).all()


def test_neither_threads_nor_neighbours_change_a_value(dataset):
    rng = np.random.default_rng(0)
    data, population = (
        dataset(rng.random((3000, 4)), rng.random(3000)),
        rng.uniform(-1, 1, (7, 200)),
    )
    alone = compiled(data, 40)
    one_by_one = [alone(vector[np.newaxis])[0] for vector in population]
    assert_array_equal(compiled(data, 40, threads=3)(population), one_by_one)


def test_an_ill_conditioned_candidate_changes_no_other_value_of_its_batch(dataset):
    rng = np.random.default_rng(0)
    objective = compiled(dataset(rng.random((200, 4)), rng.random(200)), 10, ridge=1e-12)
    population, slow, definition = rng.uniform(-3, 3, (6, 50)), [], objective.definition
    population[1] = 1
    objective.definition = lambda vector: slow.append(vector) or definition(vector)
    together = objective(population)
    assert_array_equal(slow, population[[1]])
    assert_array_equal(together, [objective(vector[np.newaxis])[0] for vector in population])


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="names x86 processors")
@pytest.mark.parametrize(("cpu", "features"), [("haswell", "+avx,+avx2,+fma"), ("x86-64", "+sse2")])
def test_narrower_vectors_agree_too(tmp_path, cpu, features):
    """SSE2 has the two lanes of Arm's NEON, and gets the same tiles."""
    target = {
        "NUMBA_CPU_NAME": cpu,
        "NUMBA_CPU_FEATURES": features,
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__]
    done = subprocess.run(command, env=os.environ | target, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]


@pytest.mark.parametrize("fitness", FITNESSES)
def test_with_no_penalty_a_poor_basis_stays_on_the_compiled_path(dataset, fitness):
    rng = np.random.default_rng(0)
    x = rng.random((400, 4))
    objective = compiled(dataset(x, np.sin(3 * x).sum(axis=1)), 60, fitness, ridge=0)
    population = rng.uniform(-1, 1, (4, 300))
    layer = network.hidden_layer(x, *network.decode(population[1], 4), "sigmoid")
    assert np.linalg.cond(layer.T @ layer) > 1e11
    expected = [objective.definition(vector) for vector in population]
    objective.definition = None
    assert_allclose(objective(population), expected, rtol=1e-6)
