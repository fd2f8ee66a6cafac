"""Writes the file that a new optimizer starts from."""

import keyword
import re
import sys
from importlib.resources import files
from pathlib import Path

from mhbench.errors import UserError

TAKEN = {*sys.stdlib_module_names, "mhbench", "numpy", "optimizer", "task"}


def write(name: str) -> str:
    """Write the template under this name, and return its FILE.py:Class."""
    given = Path(name.removesuffix(".py"))
    words = re.split(r"[-_ ]+", given.name)
    stem, kind = "_".join(words).lower(), "".join(word[:1].upper() + word[1:] for word in words)
    if not kind.isidentifier() or keyword.iskeyword(kind):
        raise UserError(f"'{name}' cannot name a class: start with a letter, as in my_whale.")
    if stem in TAKEN:
        raise UserError(f"Python already uses the name '{stem}': choose another, like my_{stem}.")
    path = given.with_name(f"{stem}.py")
    spec = f"{path.as_posix()}:{kind}"
    text = files(__package__).joinpath("template.py").read_text(encoding="utf-8")
    text = text.replace("class Template", f"class {kind}").replace("template.py:Template", spec)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text.replace("from mhbench.task", "from mhbench"))
    except FileExistsError:
        raise UserError(f"{path} exists and is left as it is: choose another name.") from None
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from None
    return spec
