"""Reading what was stored in format 2, when only `ardkelm` straightened its inputs."""

import json
import re
from typing import Any

from mhbench.models.decomposition import CEEMDAN
from mhbench.study.store import format3

RULES = {"skew": "keep"}


class Reader(format3.Reader):
    def outline(self, stored: dict[str, Any]) -> dict[str, Any]:
        """With today's settings for what its runs did."""
        methods = [_method(each) if each["model"] else each for each in stored["methods"]]
        return super().outline(
            stored | {"settings": stored["settings"] | RULES, "methods": methods}
        )


def _method(stored: dict[str, Any]) -> dict[str, Any]:
    own = {"straightens": True} if stored["model"] == "ardkelm" else {}
    parameters = stored["parameters"] | RULES | own
    stored = stored | {"options": stored["options"] | RULES, "parameters": parameters}
    return _as_iceemdan(stored) if stored.get("decomposition") == CEEMDAN.name else stored


def _as_iceemdan(stored: dict[str, Any]) -> dict[str, Any]:
    """It was the improved form that ran, under the name and the citation of the first."""
    text = json.dumps(stored, ensure_ascii=False)
    text = text.replace(stored["sources"]["decomposition"][0], CEEMDAN.citations[0])
    renamed = json.loads(re.sub(r"(?<![A-Za-z])CEEMDAN", CEEMDAN.label, text))
    return renamed | {key: stored[key] for key in ("name", "undecomposed", "ablations", "baseline")}
