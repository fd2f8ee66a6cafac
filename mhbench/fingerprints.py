"""Telling when an optimizer or a function has changed, by hashing the code that it reaches."""

import dis
import hashlib
import inspect
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from mhbench.errors import UserError
from mhbench.usercode import SOURCE, is_users

_BOOKKEEPING = {
    *("__abstractmethods__", "_abc_impl", "__annotate_func__", "__annotations__"),
    *("__annotations_cache__", "__dataclass_fields__", "__dataclass_params__", "__dict__"),
    *("__doc__", "__firstlineno__", "__module__", "__slotnames__", "__weakref__"),
}


def fingerprint(*things: Any) -> str:
    """A hash of these objects and of all the code and data that they reach.

    A user's code counts as it is in memory, so that a notebook's needs no source; this package
    counts by its source, and any other by its version.
    """
    home = getattr(things[0], "__module__", "").partition(".")[0]
    return _Hasher(home).digest(things)


class _Hasher:
    def __init__(self, home: str) -> None:
        self._home = home  # an installed plug-in's package, which is read like a user's code
        self._seen: dict[int, Any] = {}

    def digest(self, thing: Any) -> str:
        if isinstance(thing, str | bytes | int | float | complex | None) or thing is ...:
            return repr(thing)
        if not isinstance(thing, tuple | frozenset):
            if id(thing) in self._seen:
                return self._seen[id(thing)][1]
            self._seen[id(thing)] = thing, "itself"  # holding the object keeps its id its own
        parts = [self.digest(part) for part in self._parts(thing)]
        digest = hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
        self._seen[id(thing)] = thing, digest
        return digest

    def _parts(self, thing: Any) -> list[Any]:
        if type(thing) in (list, tuple):
            return [type(thing).__name__, *thing]
        if type(thing) is dict:
            return [*thing.items()]
        if isinstance(thing, set | frozenset):
            return sorted(self.digest(item) for item in thing)
        if isinstance(thing, CodeType):
            return [thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames]
        if isinstance(thing, ModuleType | FunctionType | type):
            return self._code_parts(thing)
        if isinstance(thing, property):
            return [thing.fget]
        if inspect.isroutine(thing) and hasattr(thing, "__wrapped__"):
            return [thing.__wrapped__]
        if hasattr(thing, "py_func"):  # compiled by numba
            return [thing.py_func]
        try:
            reduced = thing.__reduce_ex__(4)
        except Exception:
            return [type(thing), getattr(thing, "__dict__", None)]
        if isinstance(reduced, str):
            return [reduced]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _code_parts(self, thing: Any) -> list[Any]:
        name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or ""
        package = name.partition(".")[0]
        if package == "mhbench":
            return [thing.__name__, _sources(name)]
        if self._is_library(name):
            return [name, thing.__name__, str(getattr(sys.modules.get(package), "__version__", ""))]
        if isinstance(thing, FunctionType):
            _refuse_late_imports(thing)
            names = _names(thing.__code__, "LOAD_GLOBAL", "LOAD_NAME")
            used = {n: thing.__globals__[n] for n in names if n in thing.__globals__}
            cells = [cell.cell_contents for cell in thing.__closure__ or ()]
            source = thing.__globals__.get(SOURCE)
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, cells, used, source]
        if isinstance(thing, ModuleType):
            return [{k: v for k, v in vars(thing).items() if not k.startswith("__")}]
        return [thing.__bases__, {k: v for k, v in vars(thing).items() if k not in _BOOKKEEPING}]

    def _is_library(self, name: str) -> bool:
        if name == "__main__" or name not in sys.modules:
            return False
        package = name.partition(".")[0]
        if package in sys.stdlib_module_names:
            return True
        file = getattr(sys.modules[name], "__file__", None)
        return package != self._home and bool(file) and not is_users(str(file))


def _refuse_late_imports(function: FunctionType) -> None:
    """A file that is imported only while running could be neither hashed nor sent to a worker."""
    folder = Path(function.__globals__.get("__file__") or "notebook").parent
    for name in _names(function.__code__, "IMPORT_NAME"):
        top = name.partition(".")[0]
        beside = (folder / f"{top}.py", folder / top / "__init__.py")
        if top != "mhbench" and any(file.is_file() and is_users(str(file)) for file in beside):
            raise UserError(
                f"{function.__qualname__} imports your own '{name}' inside the function. Move that "
                "import to the top of the file, so that it reaches the workers and edits count."
            )


def _names(code: CodeType, *operations: str) -> list[str]:
    """The names that these operations look up, in a function or its inner functions."""
    own = [i.argval for i in dis.get_instructions(code) if i.opname in operations]
    inner = [const for const in code.co_consts if isinstance(const, CodeType)]
    return own + [name for const in inner for name in _names(const, *operations)]


@cache
def _sources(module: str) -> frozenset[str]:
    """The source of one of this package's modules, and of those that it imports from its room."""
    spec = find_spec(module)
    source = Path(str(spec and spec.origin)).read_text(encoding="utf-8")
    room = ".".join(module.split(".")[:2])
    imported = re.findall(rf"^ *from ({room}\.[\w.]+) import", source, re.MULTILINE)
    return frozenset({source}.union(*map(_sources, imported)))
