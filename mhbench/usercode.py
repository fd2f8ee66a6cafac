"""A user's own Python code: loading it, sending it to workers, and pointing at its errors."""

import copyreg
import inspect
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from mhbench.errors import UserError, unknown
from mhbench.words import Message

_PACKAGE = Path(__file__).parent
SOURCE = "__mhbench_source__"


def names_code(spec: str) -> bool:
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
        raise UserError.of("searching.no_code_file", file=file)
    module = _executed(path)
    if name and hasattr(module, name):
        return sendable(getattr(module, name), spec)
    own = [k for k, v in vars(module).items() if _is_made_in(module, v)]
    if not own:
        raise UserError.of("searching.defines_nothing", file=file)
    if not name:
        raise UserError.of("searching.say_what", file=file, name=own[-1])
    raise unknown(Message("options.a_name", file=file), name, own)


def name_of(thing: Any) -> str:
    """A class's or a function's name, or that of an object's class."""
    return getattr(thing, "__name__", type(thing).__name__).replace("<lambda>", "function")


def spec_of(thing: Any) -> str:
    """The FILE.py:name of a class or a function.

    One from a script or a notebook must be copied into that file by the user.
    """
    name, file = name_of(thing), getattr(inspect.getmodule(thing), "__file__", None)
    is_in_file = file and getattr(thing, "__module__", "__main__") != "__main__"
    return f"{file if is_in_file else f'{name}.py'}:{name}"


def _is_made_in(module: ModuleType, thing: Any) -> bool:
    """Whether it is one of the file's classes or functions, or an estimator that it sets up."""
    is_model = not isinstance(thing, type) and hasattr(getattr(thing, "estimator", thing), "fit")
    return is_model or getattr(thing, "__module__", "") == module.__name__


def describe(error: BaseException) -> Message:
    """One line with an error's type and message, and the user's file and line if it has one."""
    text, where = str(error), place(reversed(list(traceback.walk_tb(error.__traceback__))))
    if isinstance(error, UserError):
        return Message("searching.raised", error=error.message, place=where)
    if isinstance(error, SyntaxError) and error.filename:
        text, where = (
            error.msg,
            Message("searching.in_file", file=error.filename, line=error.lineno),
        )
    line = " ".join(f"{type(error).__name__}: {text}".split()).removesuffix(":")
    return Message("searching.raised", error=line, place=where)


def place(frames: Iterable[tuple[FrameType, int]]) -> Message | str:
    """The file and the line of the first of these frames that is the user's; else nothing."""
    for frame, line in frames:
        code = frame.f_code
        # cloudpickle blanks the file's name in the code that it sends, but not in its globals.
        file = frame.f_globals.get("__file__")
        if code.co_qualname.startswith("__create_fn__"):  # This code was written by @dataclass.
            continue
        if is_users(file) if file else frame.f_globals.get("__name__") == "__main__":
            if file:
                return Message("searching.in_file", file=file, line=line)
            return Message("searching.in_cell", name=code.co_qualname, line=line)
    return ""


def _is_utf8(source: bytes) -> bool:
    return source.decode(errors="ignore").encode() == source


def _executed(path: Path) -> ModuleType:
    module = ModuleType(f"mhbench_user_{path.stem}".replace(".", "_"))
    module.__file__ = str(path)
    before, dont_write = set(sys.modules), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # Cached bytecode can outlive a quick edit.
    sys.modules[module.__name__] = module  # dataclasses look for the module there.
    sys.path.insert(0, str(path.parent))
    try:
        source = path.read_bytes()
        vars(module)[SOURCE] = source.splitlines()
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        if isinstance(error, SyntaxError | UnicodeDecodeError) and not _is_utf8(source):
            raise UserError.of("running.not_utf8", path=path.name) from error
        raise UserError.of(
            "searching.cannot_load", name=path.name, cause=describe(error)
        ) from error
    finally:
        sys.dont_write_bytecode = dont_write
        sys.path.remove(str(path.parent))
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__file__", None)
            if file and is_users(file) and Path(file).is_relative_to(path.parent):
                del sys.modules[name]
    return module


def sendable(found: Any, spec: str) -> Any:
    """The same object, if it can travel to a worker."""
    import cloudpickle

    _let_caches_travel()
    # Workers may not have these, or may hold an older version.
    for module in _modules_beside(found):
        cloudpickle.register_pickle_by_value(module)
    try:
        cloudpickle.dumps(found)
    except Exception as error:
        raise UserError.of("searching.unsendable", name=spec, error=str(error)) from None
    return found


def _modules_beside(found: Any) -> Iterator[ModuleType]:
    """The user's imported modules in the folder where this was defined."""
    home = getattr(inspect.getmodule(found) or sys.modules["__main__"], "__file__", None)
    folder = Path(home).parent if home else Path.cwd()
    for name, module in [*sys.modules.items()]:
        file = inspect.ismodule(module) and vars(module).get("__file__")
        # The text is tested first, since making a Path for each of thousands of modules is slow.
        is_beside = file and folder.name in str(file) and Path(file).parent == folder
        if is_beside and is_users(file) and module.__name__ == name:
            yield module


def _let_caches_travel() -> None:
    """cloudpickle sends a function under `functools.cache` by name, which a worker cannot find.

    joblib and Dask make their own picklers, so copyreg is the only place to say otherwise. A
    function that can be imported still goes by name.
    """

    def reduce(function: Any) -> Any:
        if function.__module__ in sys.modules.keys() - {"__main__"}:
            return function.__qualname__
        return _cached, (function.__wrapped__, function.cache_parameters())

    copyreg.pickle(type(cache(len)), reduce)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    _let_caches_travel()  # A cluster's scheduler sends on what it receives.
    return lru_cache(**parameters)(function)


@cache
def is_users(file: str) -> bool:
    """Whether a file belongs neither to Python, nor to an installed library, nor to mhbench."""
    roots = [sysconfig.get_path(name) for name in ("stdlib", "scripts")]
    roots += [*site.getsitepackages(), site.getusersitepackages(), str(_PACKAGE)]
    return not any(Path(file).resolve().is_relative_to(Path(root).resolve()) for root in roots)
