"""Reading what mhbench 0.1.0 stored, in format 1."""

import json
import zlib
from typing import Any

import numpy as np

from mhbench.models import MODELS
from mhbench.models.base import settings_of
from mhbench.study.store.encoding import pack, unpack

RULES: dict[str, Any] = {"hidden": "sqrt", "clip": "none", "intercept": "none"}
RULES |= {"group": "none", "markers": "keep", "case": "keep"}
"""What 0.1.0 did without naming it, in today's settings."""


def arrays(*blobs: bytes) -> dict[str, Any]:
    """A run's five arrays, which had a column each."""
    curve, best_x, predicted, importance = (np.frombuffer(blob, "<f8") for blob in blobs[:-1])
    sides = np.frombuffer(zlib.decompress(blobs[-1]), np.int8)
    predicted = predicted.reshape(len(sides), -1) if len(sides) else predicted
    named = {"curve": curve.reshape(2, -1), "best_x": best_x, "sides": sides}
    named |= {"predicted": predicted, "importance": importance}
    return {name: array for name, array in named.items() if array.size}


def problem(blob: bytes) -> bytes:
    """Its splitter was left to be inferred. The test share is not needed again."""
    stored = dict(unpack(blob))
    facts = json.loads(stored.pop("facts").item())
    if split := facts.pop("split"):
        kind = "Fixed" * (split == "fixed") + "Ordered" * ("steps" in stored) or "Random"
        repeats = "together" if facts["data"].pop("repeats_together") else "apart"
        facts["splitter"] = {"kind": f"{kind}Split", "repeats": repeats}
    return pack(stored, facts)


def method(stored: dict[str, Any]) -> dict[str, Any]:
    """What the report once knew by the model's name, and the settings that did not exist yet."""
    if not (name := stored["model"]):
        return stored
    kind, given = MODELS[name], {k: v for k, v in stored["options"].items() if v is not None}
    settings = {key: value for key, value in RULES.items() if key in settings_of(kind)} | given
    own = {"solver": "0.1"} if stored["role"] == "gradient" else {}
    # The sentence for today's `auto` would be untrue of the elbow, which had that name.
    sized: Any = {
        k: "sqrt" if k == "hidden" else settings[k] for k in settings_of(kind) & settings.keys()
    }
    return stored | {
        "options": settings,
        "parameters": stored["parameters"] | settings | own,
        "refinements": ["refine"] * (bool(own) and name == "elm"),
        "naive": kind.naive,
        "description": kind(**sized).describe(),
        "baseline": f"random-{name}".removesuffix("-elm"),
    }
