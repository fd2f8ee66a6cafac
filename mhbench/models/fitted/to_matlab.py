"""A model as MATLAB variables, with the lines that reproduce its predictions there."""

import io

import numpy as np
from scipy.io import savemat

from mhbench.data import skew
from mhbench.data.preparation import NONE
from mhbench.errors import UserError
from mhbench.models.fitted.pipeline import Pipeline

_PREPARE = """\
padded = [raw, zeros(size(raw, 1), 1)];
X = padded(:, column) - padded(:, subtracted);
gaps = isnan(X);
X(:, level > 0) = X(:, level > 0) == level(:, level > 0);
usual = repmat(typical, size(X, 1), 1);
X(gaps) = usual(gaps);
X = min(max(X, x_min), x_max);
for j = find(x_bend)
  t = (X(:, j) - x_edge(j)) / x_span(j);
  X(:, j) = x_edge(j) + x_span(j) * (log1p(x_bend(j) * max(t, 0)) / log1p(x_bend(j)) + min(t, 0));
end
X = (X - x_offset) .* x_factor;"""
_VALUES = "prediction = out .* y_span + y_offset + padded(:, anchors);"
_LIMITS = """
prediction = max(prediction, y_least);  % limits that need the series' past are left out"""
_CONSTANTS = """
prediction = [prediction, repmat(constants, size(prediction, 1), 1)];
prediction = prediction(:, target_order);"""
_CLASSES = "[~, prediction] = max(out, [], 2);  % an index into classes"


def export(model: Pipeline) -> tuple[bytes, str]:
    """The .mat file, and its `script`, which turns `raw` into `prediction`."""
    predictor, preparation, schema = model.fit.predictor, model.preparation, model.schema
    if not hasattr(predictor, "matlab"):
        raise UserError.of("modelling.no_weights")
    script = "\n".join([_PREPARE, predictor.matlab, _CLASSES if schema.classes else _VALUES])
    script += _LIMITS if model.limits else ""
    script += _CONSTANTS if schema.constants else ""
    constants = dict(schema.constants)
    names = [*schema.targets, *constants]
    column, subtracted, level = preparation.features.T

    def from_one(index: np.ndarray) -> np.ndarray:
        """MATLAB's column numbers, where none is the padding's column of zeros."""
        return np.where(index == NONE, len(schema.columns), index) + 1.0

    bend = preparation.bend if preparation.bend.size else np.zeros(len(column))
    edge, span = skew.ends(preparation.x_low, preparation.x_high, bend)
    variables = {
        "script": script,
        "input_names": _cells([each.label for each in schema.columns]),
        "input_levels": _cells([_cells(each.levels) for each in schema.columns]),
        "target_names": _cells(schema.outputs),
        "constants": np.array([*constants.values()]),
        "target_order": np.array([names.index(name) + 1.0 for name in schema.outputs]),
        "classes": _cells(schema.classes),
        "column": from_one(column),
        "subtracted": from_one(subtracted),
        "anchors": from_one(preparation.anchors),
        "level": level + 1.0,
        "typical": preparation.fill,
        "x_min": preparation.limits[0],
        "x_max": preparation.limits[1],
        "x_bend": np.abs(bend),
        "x_edge": edge,
        "x_span": span,
    }
    scales = {k: getattr(preparation, k) for k in ("x_offset", "x_factor", "y_offset", "y_span")}
    scales |= {"y_least": model.limits.least} if model.limits else {}
    buffer = io.BytesIO()
    savemat(buffer, variables | scales | vars(predictor))
    return buffer.getvalue(), script


def _cells(items: tuple[str, ...] | list[str] | list[np.ndarray]) -> np.ndarray:
    return np.fromiter(items, dtype=object, count=len(items))
