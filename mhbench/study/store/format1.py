"""Reading what mhbench 0.1.0 stored, in format 1."""

import zlib
from typing import Any

import numpy as np

from mhbench.models import MODELS
from mhbench.models.base import settings_of
from mhbench.study.store import format2

RULES: dict[str, Any] = {"hidden": "sqrt", "clip": "none", "intercept": "none"}
RULES |= {"group": "none", "markers": "keep", "case": "keep"}
"""What 0.1.0 did without naming it, in today's settings."""


class Reader(format2.Reader):
    def outline(self, stored: dict[str, Any]) -> dict[str, Any]:
        return super().outline(stored | {"methods": list(map(_method, stored["methods"]))})

    def facts(self, stored: dict[str, Any], arrays: dict[str, Any]) -> dict[str, Any]:
        """A dataset's splitter was left to be inferred. Its test share is not needed again."""
        if split := stored["split"]:
            kind = "Ordered" if "steps" in arrays else "Random"
            if split == "fixed":
                kind = "FixedOrdered" if "steps" in arrays else "Fixed"
            repeats = "together" if stored["data"].pop("repeats_together") else "apart"
            stored["splitter"] = {"kind": f"{kind}Split", "repeats": repeats}
        return super().facts(stored, arrays)

    def arrays(self, *columns: bytes) -> dict[str, Any]:
        """A run's five arrays had a column each."""
        curve, best_x, predicted, importance = (np.frombuffer(each, "<f8") for each in columns[:-1])
        sides = np.frombuffer(zlib.decompress(columns[-1]), np.int8)
        predicted = predicted.reshape(len(sides), -1) if len(sides) else predicted
        named = {"curve": curve.reshape(2, -1), "best_x": best_x, "sides": sides}
        named |= {"predicted": predicted, "importance": importance}
        return {name: array for name, array in named.items() if array.size}

    def table(self, file_format: int) -> str:
        return "runs" if file_format == 1 else "old_runs"


def _method(stored: dict[str, Any]) -> dict[str, Any]:
    """What the report once knew by the model's name, and the settings that did not exist yet."""
    if not (name := stored["model"]):
        return stored
    kind, given = MODELS[name], {k: v for k, v in stored["options"].items() if v is not None}
    settings = {key: value for key, value in RULES.items() if key in settings_of(kind)} | given
    is_trained = stored["role"] == "gradient"
    # Its table of settings says that the weights were trained by another solver than today's.
    own = {"solver": "0.1"} if is_trained else {}
    # `auto` was another rule then, so the sentence for today's would be untrue.
    sized: Any = {
        k: "sqrt" if k == "hidden" else settings[k] for k in settings_of(kind) & settings.keys()
    }
    return stored | {
        "options": settings,
        "parameters": stored["parameters"] | settings | own,
        "refinements": ["refine"] if is_trained and name == "elm" else [],
        "naive": kind.naive,
        "description": kind(**sized).describe(),
        "baseline": f"random-{name}".removesuffix("-elm"),
    }
