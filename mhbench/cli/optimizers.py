"""Commands for the author of an optimizer."""

import keyword
import re
import sys
from importlib.resources import files
from pathlib import Path
from typing import Any

from mhbench.cli.console import out
from mhbench.cli.flags import with_flags
from mhbench.errors import UserError, reason
from mhbench.options import Language
from mhbench.words import Wording, say

TAKEN = {*sys.stdlib_module_names, "mhbench", "numpy", "optimizer", "task"}


@with_flags(Language)
def new_optimizer(name: str, **given: Any) -> None:
    """Write a short, working optimizer to start from.

    Args:
        name: my_whale gives the file my_whale.py with the class MyWhale.
    """
    lang = Language.among(given)
    spec = write_template(name)
    out.print(say("commands.template", lang, file=spec.rpartition(":")[0]))
    out.print(f"  mhbench check {spec}")
    out.print(f"  mhbench compare concrete --methods {spec},woa,random")


def write_template(name: str) -> str:
    """Write the template under this name, and return its FILE.py:Class."""
    given = Path(name.removesuffix(".py"))
    words = re.split(r"[-_ ]+", given.name)
    stem, kind = "_".join(words).lower(), "".join(word[:1].upper() + word[1:] for word in words)
    if not kind.isidentifier() or keyword.iskeyword(kind):
        raise UserError.of("searching.no_class_name", name=name)
    if stem in TAKEN:
        raise UserError.of("searching.name_taken", stem=stem)
    path = given.with_name(f"{stem}.py")
    spec = f"{path.as_posix()}:{kind}"
    text = (files("mhbench") / "optimizers/template.py").read_text(encoding="utf-8")
    text = text.replace("class Template", f"class {kind}").replace("template.py:Template", spec)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text.replace("from mhbench.task", "from mhbench"))
    except FileExistsError:
        raise UserError.of("searching.file_exists", path=path) from None
    except OSError as error:
        raise UserError.of("searching.cannot_write", path=path, reason=reason(error)) from None
    return spec


@with_flags(Language)
def check(optimizer: str, *, patience: float = 10, **given: Any) -> int:
    """Test an optimizer for the faults that spoil a comparison, and for centre bias.

    Args:
        optimizer: FILE.m, FILE.py:name, or any optimizer's name.
        patience: Seconds without an evaluation after which it is taken to hang.
    """
    from mhbench.api import checking

    words = Wording(Language.among(given))
    findings = checking.findings(optimizer, patience)
    for finding in findings:
        style = {"pass": "green", "FAIL": "bold red", "note": "yellow"}[finding.status]
        out.print(words(f"checks.status_{finding.status}"), style=style, end="  ")
        line = words(finding.check)
        if finding.detail:
            line = words("checks.with_detail", check=line, detail=finding.detail).rstrip()
        out.print(line)
    failures = sum(finding.status == "FAIL" for finding in findings)
    key = "checks.some_failed" if failures else "checks.none_failed"
    out.print("", words(key, optimizer=optimizer, count=failures), sep="\n")
    return 1 if failures else 0
