"""Telling that a folder's report is the one that a study would write again."""

import json
from contextlib import suppress
from dataclasses import asdict
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from mhbench.files import Owned
from mhbench.study.folder import resolved
from mhbench.study.folder.contents import RUNS, SETTINGS
from mhbench.study.plan import Plan
from mhbench.study.results import versions
from mhbench.study.store import encoding

FILE = ".report"
PACKAGE, KINDS = Path(__file__).parents[2], (".py", ".toml", ".html", ".css", ".xml", ".bib")
DRAWING = ("matplotlib", "pandas")


class Stamp:
    """A hash of the study and of all our code, beside the names of the files that they gave."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        facts = resolved.settings_of(plan, folder), [cell.key for cell in plan.cells]
        used = versions(), list(map(version, DRAWING)), list(map(asdict, plan.described))
        digest = sha256(encoding.to_json([facts, used]).encode())
        for problem in plan.problems:
            digest.update(encoding.pack_problem(problem))
        for file in sorted(PACKAGE.rglob("*.*")):
            if file.suffix in KINDS:
                digest.update(file.read_bytes())
        self._folder, self._digest = folder, digest.hexdigest()

    def holds(self) -> bool:
        with suppress(OSError):
            return (self._folder / FILE).read_bytes() == self._content()
        return False

    def leave(self) -> None:
        with suppress(OSError):
            Owned(self._folder, "study").write(FILE, self._content())

    def _content(self) -> bytes:
        """Any file that is removed or written anew changes it."""
        names = [SETTINGS, RUNS, *Owned(self._folder, "report").names]
        states = [(self._folder / name).stat() for name in names]
        files = {name: (s.st_size, s.st_mtime_ns) for name, s in zip(names, states, strict=True)}
        return json.dumps([self._digest, files]).encode()
