"""What was entered on the page, as the settings of a study, a command and a study file.

Only the settings named here can be entered. None can name code, a scheduler or another folder.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import list2cmdline
from typing import Any

import tomlkit

from mhbench.app import home
from mhbench.data.catalogue import catalogue
from mhbench.data.options import FileOptions
from mhbench.errors import unknown
from mhbench.methods.options import MethodOptions
from mhbench.models import ALIASES, DEFAULT, IMPROVEMENTS, LINEAR, MODELS, TUNED, selection
from mhbench.models.decomposition import DECOMPOSITIONS
from mhbench.optimizers import improvements
from mhbench.optimizers.registry import BUILT_IN
from mhbench.options import listed
from mhbench.study.options import FitOptions, Study
from mhbench.study.plan import OPTIMIZERS

OF_FILE = ("range", "transpose", "encoding", "decimal", "dates", "missing", "markers", "case")
OF_SERIES = ("lags", "horizon", "known", "period", "changes")
USUAL_LAGS = "6"
MORE = {
    "searches": ("runs", "budget", "population", "seed", "jobs", "ablate"),
    "splits": ("split", "test_size", "folds", "group", "repeats"),
    "network": (
        *("hidden", "activation", "ridge", "bound", "kernel"),
        *("fitness", "scaling", "skew", "class_weight"),
    ),
    "report": (
        *("lang", "reference", "metric", "extra_metrics"),
        *("interval", "alpha", "new_data_test", "width"),
    ),
}
COLUMNS = ("target", "inputs", "drop")
TYPED = (*OF_FILE, *OF_SERIES, *(key for keys in MORE.values() for key in keys))
SETTINGS = ("sheet", *COLUMNS, "kind", "model", *TYPED)
WHEN_RESUMED = ("runs", "jobs", "lang", "page_lang", "name")
"""A study that differs only in these is the same study."""
_BUILT_IN = [*BUILT_IN, *MODELS, *ALIASES, *DECOMPOSITIONS, *improvements.NAMES, *IMPROVEMENTS]


@dataclass
class Form:
    entries: dict[str, Any] = field(default_factory=dict)
    """Those of `SETTINGS` that were changed, and the page's own, such as `data` and `others`."""

    def enter(self, key: str, value: Any) -> None:
        """An empty value stands for the default."""
        value = value.strip() if isinstance(value, str) else value
        self.entries[key] = value
        if not value and key != "optimizers":
            del self.entries[key]

    @property
    def optimizers(self) -> list[str]:
        return list(self.entries.get("optimizers", OPTIMIZERS))

    def source(self, key: str = "data") -> str:
        given = str(self.entries[key])
        return given if given in catalogue() else home.inside(Path(given)).as_posix()

    def given(self, *kinds: Any) -> dict[str, Any]:
        """The entered settings; or only those of these classes of options."""
        found = {key: self.entries[key] for key in SETTINGS if key in self.entries}
        found |= {"lags": found.get("lags", USUAL_LAGS)} if "series" in self.entries else {}
        found |= {"test": self.source("test")} if "test" in self.entries else {}
        if found.get("model", DEFAULT) not in TUNED:
            raise unknown("options.a_model", str(found["model"]), TUNED, about="model")
        return {
            k: v for k, v in found.items() if any(k in c.model_fields for c in kinds or [Study])
        }

    def methods(self) -> list[str]:
        model = self.entries.get("model", DEFAULT)
        named = [*self.optimizers, *listed(self.entries.get("others", "")), model, LINEAR]
        return list(dict.fromkeys(map(built_in, named)))

    def folder(self) -> Path:
        """The one that was named; or else this same study's, or the first that is free."""
        if name := self.entries.get("name"):
            return home.folder(home.plain_name(str(name)))
        folders = map(home.folder, home.numbered(Path(self.source()).stem))
        return next(each for each in folders if not each.exists() or self.is_in(each))

    def is_in(self, folder: Path) -> bool:
        own, stored = (
            {key: value for key, value in each.items() if key not in WHEN_RESUMED}
            for each in (self.entries, home.entries_of(folder))
        )
        return own == stored

    def settings(self) -> dict[str, Any]:
        is_usual = self.optimizers == list(OPTIMIZERS) and "others" not in self.entries
        methods = {} if is_usual else {"methods": self.methods()}
        out = {"out": self.folder().as_posix()}
        return {"datasets": [self.source()]} | methods | self.given() | out

    def to_fit(self) -> dict[str, Any] | None:
        """The settings that train one of its methods on all rows; None if it compares values."""
        given = {k: v for k, v in self.given(FitOptions).items() if k != "runs"}
        compared = [k for k in given if k in (*MethodOptions.model_fields, "horizon")]
        return None if any(len(listed(given[key])) > 1 for key in compared) else given

    def of_file(self) -> dict[str, Any]:
        return self.given(FileOptions)


def built_in(method: str) -> str:
    """The same name, unless it could load code."""
    for part in re.split(r"\s*[-+]\s*", method):
        if part.lower() not in (*_BUILT_IN, selection.NAME):
            raise unknown("options.a_method", part, _BUILT_IN, about="methods")
    return method


def command(name: str, *arguments: str, **settings: Any) -> str:
    words = ["mhbench", name, *arguments]
    for key, value in settings.items():
        flag = f"--{key.replace('_', '-')}"
        text = ",".join(value) if isinstance(value, list) else str(value)
        words += (
            [flag] if value is True else [f"{flag}={text}"] if text[:1] == "-" else [flag, text]
        )
    return list2cmdline(words)


def study_command(settings: dict[str, Any]) -> str:
    flags = {key: value for key, value in settings.items() if key != "datasets"}
    return command("compare", *settings["datasets"], **flags)


def study_file(settings: dict[str, Any]) -> str:
    typed = Study.parse(settings).model_dump(mode="json", include=set(settings), warnings=False)
    return tomlkit.dumps({key: typed[key] for key in settings} | {"out": settings["out"]})
