"""A user's own Python code: loading it, telling when it has changed, and pointing at its errors."""

import copyreg
import dis
import hashlib
import inspect
import re
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from mhbench.errors import UserError, unknown

_PACKAGE = Path(__file__).parent
_SOURCE = "__mhbench_source__"
_BOOKKEEPING = {
    *("__abstractmethods__", "_abc_impl", "__annotate_func__", "__annotations__"),
    *("__annotations_cache__", "__dataclass_fields__", "__dataclass_params__", "__dict__"),
    *("__doc__", "__firstlineno__", "__module__", "__slotnames__", "__weakref__"),
}


def is_reference(spec: str) -> bool:
    """Whether this has the form FILE.py:name, or just FILE.py."""
    return spec.lower().endswith(".py") or ".py:" in spec.lower()


def load(spec: str) -> Any:
    """What FILE.py:name refers to, read afresh.

    The file, and what it imports from its own folder, is kept out of `sys.modules`. That is what
    makes cloudpickle send its code by value to workers that cannot see the file.
    """
    file, name = (spec, "") if spec.lower().endswith(".py") else spec.rsplit(":", 1)
    path = Path(file).expanduser().resolve()
    if not path.is_file():
        raise UserError(f"There is no file {file}: check its name and folder.")
    module = _executed(path)
    if name and hasattr(module, name):
        return _sendable(getattr(module, name), spec)
    own = [k for k, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__]
    if not own:
        raise UserError(f"{file} defines no class or function: is it the right file, and saved?")
    if not name:
        raise UserError(f"Say what to use from {file}, as in {file}:{own[-1]}.")
    raise unknown(f"name in {file}", name, own)


def describe(error: BaseException) -> str:
    """One line with an error's type and message, and the user's file and line if it has one."""
    message, where = str(error), place(reversed(list(traceback.walk_tb(error.__traceback__))))
    if isinstance(error, SyntaxError) and error.filename:
        message, where = error.msg, f" ({error.filename}, line {error.lineno})"
    return " ".join(f"{type(error).__name__}: {message}".split()).removesuffix(":") + where


def place(frames: Iterable[tuple[FrameType, int]]) -> str:
    """The first of these frames that is the user's, as " (FILE, line N)"; else nothing."""
    for frame, line in frames:
        code = frame.f_code
        # cloudpickle blanks the file's name in the code that it sends, but not in its globals.
        file = frame.f_globals.get("__file__")
        if code.co_qualname.startswith("__create_fn__"):  # written by @dataclass
            continue
        if _is_users(file) if file else frame.f_globals.get("__name__") == "__main__":
            return f" ({file or f'the cell of {code.co_qualname}'}, line {line})"
    return ""


def fingerprint(*things: Any) -> str:
    """A hash of these objects and of all the code and data that they reach.

    A user's code counts as it is in memory, so that a notebook's needs no source; this package
    counts by its source, and any other by its version.
    """
    home = getattr(things[0], "__module__", "").partition(".")[0]
    return _Hasher(home).digest(things)


def _executed(path: Path) -> ModuleType:
    module = ModuleType(f"mhbench_user_{path.stem}".replace(".", "_"))
    module.__file__ = str(path)
    before, dont_write = set(sys.modules), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # cached bytecode can outlive a quick edit
    sys.modules[module.__name__] = module  # dataclasses look for it there
    sys.path.insert(0, str(path.parent))
    try:
        source = path.read_bytes()
        vars(module)[_SOURCE] = source.splitlines()
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise UserError(f"{path.name} could not be loaded. {describe(error)}") from error
    finally:
        sys.dont_write_bytecode = dont_write
        sys.path.remove(str(path.parent))
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__file__", None)
            if file and _is_users(file) and Path(file).is_relative_to(path.parent):
                del sys.modules[name]
    return module


def _sendable(found: Any, spec: str) -> Any:
    import cloudpickle

    try:
        cloudpickle.dumps(found)
    except Exception as error:
        raise UserError(
            f"{spec} cannot be sent to a worker process: {error}. Make such an object inside the "
            "function that uses it, not at the top of the file."
        ) from None
    return found


def _reduce_cached(function: Any) -> Any:
    """Lets a function under `functools.cache` travel by value too, which cloudpickle does not."""
    if function.__module__ in sys.modules.keys() - {"__main__"}:
        return function.__qualname__
    return _cached, (function.__wrapped__, function.cache_parameters())


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


copyreg.pickle(type(cache(len)), _reduce_cached)


@cache
def _is_users(file: str) -> bool:
    """Whether a file belongs neither to Python, nor to an installed library, nor to mhbench."""
    roots = [sysconfig.get_path(name) for name in ("stdlib", "scripts")]
    roots += [*site.getsitepackages(), site.getusersitepackages(), str(_PACKAGE)]
    return not any(Path(file).resolve().is_relative_to(Path(root).resolve()) for root in roots)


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
            used = {
                n: thing.__globals__[n] for n in _names(thing.__code__) if n in thing.__globals__
            }
            cells = [cell.cell_contents for cell in thing.__closure__ or ()]
            source = thing.__globals__.get(_SOURCE)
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
        return package != self._home and bool(file) and not _is_users(str(file))


def _names(code: CodeType) -> list[str]:
    """The global names that a function or its inner functions look up."""
    own = [i.argval for i in dis.get_instructions(code) if i.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
    inner = [const for const in code.co_consts if isinstance(const, CodeType)]
    return own + [name for const in inner for name in _names(const)]


@cache
def _sources(module: str) -> frozenset[str]:
    """The source of one of this package's modules, and of those that it imports from its room."""
    spec = find_spec(module)
    source = Path(str(spec and spec.origin)).read_text(encoding="utf-8")
    room = ".".join(module.split(".")[:2])
    imported = re.findall(rf"^ *from ({room}\.[\w.]+) import", source, re.MULTILINE)
    return frozenset({source}.union(*map(_sources, imported)))
