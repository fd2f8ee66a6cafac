"""The numbers behind the figures, for drawing them again in Origin or MATLAB."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.functions.function import INFEASIBLE
from mhbench.report import names
from mhbench.report.explained import Explained
from mhbench.report.outcome import Outcome
from mhbench.report.typical import TypicalRun, relative_error
from mhbench.study.record import TEST, TRAIN, UNUSED

SIDES = {TRAIN: "train", TEST: "test"}


def files(outcome: Outcome) -> dict[str, str]:
    """The path of each kind of export that an outcome has."""
    has = {
        "curves": outcome.target is None and outcome.having("search", "random"),
        "best": outcome.problem.kind == "function",
        "predictions": outcome.column is not None,
        "shap": Explained.of(outcome),
    }
    return {kind: f"exports/{kind}-{outcome.slug}.csv" for kind in has if has[kind]}


def frames(outcome: Outcome) -> Iterator[tuple[str, pd.DataFrame]]:
    for kind, path in files(outcome).items():
        if kind != "shap":
            yield (
                path,
                {"curves": _curves, "best": _best, "predictions": _predictions}[kind](outcome),
            )
        elif found := Explained.of(outcome):
            yield path, found.frame(found.output)
            classes = found.data.schema.classes
            for output, slug in enumerate(names.slugs(classes) if len(classes) > 2 else ()):
                yield f"{path.removesuffix('.csv')}-{slug}.csv", found.frame(output)


def _curves(outcome: Outcome) -> pd.DataFrame:
    """Four columns a method: Origin and MATLAB plot columns, and budgets may differ."""
    ceiling = INFEASIBLE if outcome.problem.about.is_constrained else np.inf
    blocks = [
        curve.where(curve < ceiling)
        .reset_index(names="evaluations")
        .add_prefix(f"{outcome.labels[name]} ")
        for name, curve in outcome.convergence.items()
    ]
    return pd.concat(blocks, axis="columns")


def _best(outcome: Outcome) -> pd.DataFrame:
    """Each run's best point. An infeasible one is marked, and has no value."""
    runs, is_constrained = outcome.scores, outcome.problem.about.is_constrained
    feasible = (runs.feasible == 1) if is_constrained else pd.Series(True, runs.index)
    blocks = [runs[["method", "run"]].assign(value=runs.fitness.where(feasible), feasible=feasible)]
    records = [
        outcome.results.record(*key) for key in runs[["dataset", "method", "run"]].to_numpy()
    ]
    for letter, name in {"x": "best_x", "g": "constraints"}.items():
        block = pd.DataFrame(np.array([each.arrays.get(name, ()) for each in records]), runs.index)
        blocks.append(block.set_axis([f"{letter}{n + 1}" for n in block], axis="columns"))
    return pd.concat(blocks, axis="columns")


def _predictions(outcome: Outcome) -> pd.DataFrame:
    """A row per sample, training rows included, with each method's part in the typical run."""
    run = TypicalRun.of(outcome)
    data, classes = run.data, np.array(run.data.schema.classes)
    actual = data.y[:, outcome.column]

    def shown(values: Floats) -> pd.Series:
        return pd.Series(classes[np.nan_to_num(values).astype(int)] if len(classes) else values)

    columns, errors = {"row": data.rows, "time": data.times, "actual": shown(actual)}, {}
    for name, label in run.labels.items():
        record = run.record(name)
        predicted, used = record["predicted"][:, outcome.column], record["sides"] != UNUSED
        columns[f"{label} predicted (run {run.number})"] = shown(predicted).where(used)
        columns[f"{label} side"] = pd.Series(record["sides"]).map(SIDES)
        if "half_widths" in record.arrays:
            half = record["half_widths"][outcome.column]
            for end, sign in ("lower", -1), ("upper", 1):
                errors[f"{label} {end}"] = np.where(
                    record["sides"] == TEST, predicted + sign * half, np.nan
                )
        if not len(classes):
            error = relative_error(actual, predicted)
            errors[f"{label} relative error (%)"] = np.where(used, error, np.nan)
    return pd.DataFrame({k: v for k, v in (columns | errors).items() if v is not None})
