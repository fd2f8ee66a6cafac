"""A model as one file: a zip of NumPy arrays and a JSON header, with no pickle."""

import io
import json
from dataclasses import asdict
from typing import Any

import numpy as np

from mhbench.models.decomposition.summed import Summed
from mhbench.models.fitted.pipeline import Pipeline

FORMAT = 3
"""What earlier formats lack is filled by the fields' defaults."""


def to_bytes(model: Pipeline, about: dict[str, Any]) -> bytes:
    """`about` says how the model was made; no prediction depends on it."""
    arrays: dict[str, Any] = {}
    header = {"format": FORMAT, "schema": asdict(model.schema), "about": about}
    text = np.bytes_(json.dumps(header | _outline(model, "", arrays), default=float))
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, header=text, **arrays)
    return buffer.getvalue()


def _outline(model: Pipeline, prefix: str, arrays: dict[str, Any]) -> dict[str, Any]:
    """Its part of the header. Its arrays join the others, and a component's have a prefix."""
    predictor, calibration = model.fit.predictor, model.calibration
    outline = {"predictor": predictor.kind, "calibration": calibration and asdict(calibration)}
    parts: dict[str, Any] = {"preparation": model.preparation}
    parts |= {"intervals": model.intervals} if model.intervals else {}
    if isinstance(predictor, Summed):
        outline["decomposition"] = predictor.decomposition.name, asdict(predictor.decomposition)
        outline["parts"] = [_outline(p, f"{k}-", arrays) for k, p in enumerate(predictor.parts)]
    else:
        parts["predictor"] = predictor
    arrays |= {f"{prefix}{n}.{k}": v for n, part in parts.items() for k, v in vars(part).items()}
    return outline
