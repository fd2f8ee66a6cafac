"""Finding Octave or MATLAB. Their installers often leave them off the PATH."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mhbench.errors import UserError

VARIABLE = "MHBENCH_MATLAB"
"""It names the program, where there are several or none is found."""
INSTALLED = {
    "octave-cli": (
        "$ProgramFiles/GNU Octave/Octave-*/mingw64/bin",
        "$LOCALAPPDATA/Programs/GNU Octave/Octave-*/mingw64/bin",
        "$SystemDrive/Octave/Octave-*/mingw64/bin",
        "/opt/homebrew/bin",
    ),
    "matlab": (
        "$ProgramFiles/MATLAB/R*/bin",
        "/Applications/MATLAB_R*.app/bin",
        "/usr/local/MATLAB/R*/bin",
    ),
}
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


@dataclass(frozen=True)
class Program:
    path: str
    title: str

    @property
    def is_octave(self) -> bool:
        return self.title.startswith("Octave")


def found(file: str) -> Program:
    """Octave comes first, since it starts in a moment and every worker needs its own."""
    if named := os.environ.get(VARIABLE):
        if not (path := shutil.which(named)):
            raise UserError.of("published.no_such_program", variable=VARIABLE, program=named)
        return _program(path)
    if not (path := next(filter(None, _candidates()), None)):
        raise UserError.of("published.no_program", about="methods", file=file, variable=VARIABLE)
    return _program(path)


def _candidates() -> Iterator[str | None]:
    for name, patterns in INSTALLED.items():
        yield shutil.which(name)
        for pattern in (Path(os.path.expandvars(each)) for each in patterns):
            if pattern.is_absolute():
                folders = Path(pattern.anchor).glob(str(pattern.relative_to(pattern.anchor)))
                yield from (shutil.which(name, path=each) for each in sorted(folders, reverse=True))


@cache
def _program(path: str) -> Program:
    if "matlab" in Path(path).name.lower():
        # Asking it would take as long as starting it.
        releases = re.findall(r"R20\d\d[ab]", str(Path(path).resolve()))
        return Program(path, f"MATLAB {releases[-1]}" if releases else "MATLAB")
    said = subprocess.run(
        [path, "--version"], stdin=subprocess.DEVNULL, capture_output=True, creationflags=NO_WINDOW
    )
    if not (version := re.search(rb"Octave.*version (\S+)", said.stdout)):
        raise UserError.of("published.does_not_start", program=path)
    return Program(path, f"Octave {version[1].decode()}")
