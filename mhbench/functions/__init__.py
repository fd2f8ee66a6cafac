"""Test functions: the classical 23, BBOB, CEC 2022, and a user's own."""

from mhbench import usercode
from mhbench.errors import unknown
from mhbench.functions import classic, own, suites
from mhbench.functions.function import Function
from mhbench.options import FunctionOptions

__all__ = ["Function", "is_function", "names", "resolve"]


def names() -> dict[str, str]:
    """Every suite and classical function, with a line about it."""
    return {
        "classic": "The 23 classical functions, also called f1 to f23.",
        "bbob": "The 24 BBOB functions, or one as bbob:3. Needs ioh.",
        "cec2022": "The 12 functions of CEC 2022, or one as cec2022:3. Needs ioh.",
        **{entry.name: entry.description for entry in classic.ALL},
    }


def is_function(name: str) -> bool:
    """Whether `resolve` is the one to ask about this name."""
    key = name.lower()
    return usercode.is_reference(name) or key in classic.NAMED or key.split(":")[0] in suites.SUITES


def resolve(name: str, options: FunctionOptions) -> list[Function]:
    """The functions that a name stands for."""
    key = name.lower()
    if not is_function(name):
        raise unknown("test function", name, names())
    if usercode.is_reference(name):
        return [own.function(name, options.bounds, options.dim)]
    if key not in classic.NAMED:
        return suites.functions(key, options.dim)
    shift = "yes" if key.startswith("shifted_") else options.shift
    return [form for entry in classic.NAMED[key] for form in entry.forms(options.dim, shift)]
