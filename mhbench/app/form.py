"""What was entered on the page. Columns and sheets are held by their names, and text as typed.

Only the settings named here can be entered. None can name code, a scheduler or another folder.
"""

import re
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mhbench import functions, usercode
from mhbench.app import home
from mhbench.app.tidying import tidied
from mhbench.data.catalogue import catalogue
from mhbench.errors import UserError, unknown
from mhbench.models import ALIASES, DEFAULT, IMPROVEMENTS, LINEAR, MODELS, TUNED, selection
from mhbench.models.decomposition import DECOMPOSITIONS
from mhbench.models.deep.kinds import OPTIONAL
from mhbench.models.reduction import REDUCTIONS
from mhbench.models.stack.model import Stack
from mhbench.optimizers import improvements
from mhbench.optimizers.adapters import rivals
from mhbench.optimizers.registry import BUILT_IN
from mhbench.options import Options, listed
from mhbench.study.options import Study
from mhbench.study.plan import OPTIMIZERS

OF_FILE = ("range", "transpose", "encoding", "decimal", "dates", "missing", "markers", "case")
OF_SERIES = ("lags", "steps", "horizon", "period", "changes")
OF_FUNCTIONS = ("dim", "shift")
USUAL_LAGS = "auto"
MORE = {
    "searches": (
        *("runs", "budget", "target_fitness", "population", "parameters"),
        *("seed", "jobs", "ablate"),
    ),
    "splits": ("split", "test_size", "folds", "group", "repeats"),
    "network": (
        *("hidden", "activation", "ridge", "bound", "clip", "kernel", "degree", "intercept"),
        *("fitness", "scaling", "skew", "class_weight", "retain"),
    ),
    "deep": ("epochs", "batch_size", "device"),
    "decompositions": ("modes", "window", "vmd_alpha", "trials"),
    "report": (
        *("title", "labels", "lang", "reference", "explain", "metric", "extra_metrics", "by"),
        *("interval", "alpha", "wilcoxon", "new_data_test", "posthoc", "width"),
    ),
}
OF_ANY_STUDY = (
    *MORE["searches"],
    *("title", "labels", "lang", "reference", "explain", "alpha", "wilcoxon", "posthoc", "width"),
)
BY_NAME = ("sheet", "test_sheet", "test", "target", "inputs", "known", "group")
"""These become settings only once the file has been read. `inputs` says, for each column that was
clicked, whether it is one."""
FIELDS = (*OF_FILE, *OF_SERIES, *OF_FUNCTIONS, *(key for keys in MORE.values() for key in keys))
_BUILT_IN = [*BUILT_IN, *MODELS, *ALIASES, *DECOMPOSITIONS, *REDUCTIONS]
_BUILT_IN += [*improvements.NAMES, *IMPROVEMENTS]


@dataclass
class Form:
    entries: dict[str, Any] = field(default_factory=dict)
    """Plain values, and only those that were changed."""

    def get(self, key: str, default: Any = None) -> Any:
        return self.entries.get(key, default)

    def enter(self, **changes: Any) -> None:
        """An empty value stands for the default, except that no optimizer may be ticked."""
        for key, value in changes.items():
            if value or (key == "optimizers" and value is not None):
                self.entries[key] = value
            else:
                self.entries.pop(key, None)

    def changed(self, **changes: Any) -> "Form":
        """A copy."""
        copy = Form(deepcopy(self.entries))
        copy.enter(**changes)
        return copy

    @property
    def is_on_functions(self) -> bool:
        return "on_functions" in self.entries

    @property
    def is_series(self) -> bool:
        return "series" in self.entries and not self.is_on_functions

    @property
    def optimizers(self) -> list[str]:
        return list(self.get("optimizers", OPTIMIZERS))

    def has_subject(self) -> bool:
        return ("functions" if self.is_on_functions else "data") in self.entries

    def applies(self, key: str) -> bool:
        """An entry whose field is hidden is remembered, and has no effect."""
        if self.is_on_functions:
            return key in (*OF_ANY_STUDY, *OF_FUNCTIONS)
        if key in (*OF_SERIES, *MORE["decompositions"], "known"):
            return self.is_series
        return key not in OF_FUNCTIONS

    def source(self, key: str = "data") -> str:
        given = str(self.entries[key])
        return given if given in catalogue() else home.inside(Path(given)).as_posix()

    def datasets(self) -> list[str]:
        """Empty until something has been chosen."""
        if not self.is_on_functions:
            return [self.source()] if "data" in self.entries else []
        for name in self.get("functions", ()):
            if name not in functions.names():
                raise unknown("options.a_function", name, functions.names(), about="functions")
        return list(self.get("functions", ()))

    def given(self, kind: type[Options] = Study) -> dict[str, Any]:
        """The settings of this class that need no look at the file."""
        keys = (key for key in ("kind", "model", *FIELDS) if key not in BY_NAME)
        found = {key: tidied(key, self.get(key)) for key in keys if self.applies(key)}
        if self.is_series and not found["lags"]:
            found["lags"] = USUAL_LAGS
        if (model := found.get("model") or DEFAULT) not in TUNED:
            raise unknown("options.a_model", str(model), TUNED, about="model")
        return {key: value for key, value in found.items() if value and key in kind.model_fields}

    def methods(self) -> list[str]:
        """Empty if they are those of a study that names none.

        One that was built comes first, and so is the reference and the manuscript's subject.
        """
        built = [*map(self.name_of, self.get("built", ()))]
        added = [*listed(tidied("others", self.get("others", "")))]
        if self.get("stack") and not self.is_on_functions:
            added.append(Stack.name)
        if not (built or added) and self.optimizers == list(OPTIMIZERS):
            return []
        baselines = [] if self.is_on_functions else [self.get("model", DEFAULT), LINEAR]
        if not (named := [*built, *self.optimizers, *added, *baselines]):
            raise UserError.of("app.no_method", about="methods")
        return list(dict.fromkeys(map(built_in, named)))

    def name_of(self, built: dict[str, Any]) -> str:
        """Of a method that was put together from its parts, such as vmd-ssa-kelm+tent."""
        optimizer, additions = built.get("optimizer"), built.get("improvements", [])
        if self.is_on_functions:
            return "+".join([optimizer or OPTIMIZERS[0], *additions])
        model = built.get("model") or (None if optimizer else self.get("model", DEFAULT))
        steps = built.get("decomposition"), built.get("reduction")
        stem = "-".join(filter(None, [*steps, optimizer, model]))
        return "+".join([stem, *additions])


def built_in(method: str) -> str:
    """The same name, unless it could load code."""
    for part in re.split(r"\s*[-+]\s*", method):
        if part.lower() not in (*_BUILT_IN, *OPTIONAL, selection.NAME):
            is_file = part.lower().endswith(".m") or usercode.names_code(part)
            if names := [part] if is_file else [typed for _, typed in rivals.called(part)]:
                raise UserError.of("searching.only_by_command", about="methods", names=names)
            raise unknown("options.a_method", part, _BUILT_IN, about="methods")
    return method
