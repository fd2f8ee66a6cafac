"""Telling when a run's code has changed, by hashing all the code that it can reach."""

import ast
import dis
import hashlib
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import packages_distributions, version
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from mhbench.errors import UserError
from mhbench.usercode import SOURCE, is_users

_ROOT = Path(__file__).parents[1]
_WORDING_MODULES = "mhbench.errors", "mhbench.words"
_WORDING_MEMBERS = {"label", "citation", "citations", "description", "describe"}
_BOOKKEEPING = {
    *("__abstractmethods__", "_abc_impl", "__annotate_func__", "__annotations__"),
    *("__annotations_cache__", "__dataclass_fields__", "__dataclass_params__", "__dict__"),
    *("__doc__", "__firstlineno__", "__module__", "__slotnames__", "__weakref__"),
}


def fingerprint(*things: Any) -> str:
    """A hash of these objects and of all the code and data that they reach.

    A user's code counts as it is in memory, so that a notebook's needs no source. A module of this
    package counts by its statements and those of all that it imports, and a library by its version.
    """
    homes = {getattr(thing, "__module__", "").partition(".")[0] for thing in things}
    return _Hasher(homes).digest(things)


class _Hasher:
    def __init__(self, homes: set[str]) -> None:
        self._homes = homes  # An installed plug-in's package is read like a user's code.
        self._seen: dict[int, Any] = {}

    def digest(self, thing: Any) -> str:
        if isinstance(thing, str | bytes | int | float | complex | None) or thing is ...:
            return repr(thing)
        if not isinstance(thing, tuple | frozenset):
            if id(thing) in self._seen:
                return self._seen[id(thing)][1]
            self._seen[id(thing)] = thing, "itself"  # Holding it keeps its id from being reused.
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
        if hasattr(thing, "py_func"):  # It was compiled by numba.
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
            return [thing.__name__, of_module(name)]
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
        return package not in self._homes and bool(file) and not is_users(str(file))


def _refuse_late_imports(function: FunctionType) -> None:
    """A file that is imported only while running could be neither hashed nor sent to a worker."""
    folder = Path(function.__globals__.get("__file__") or "notebook").parent
    for name in _names(function.__code__, "IMPORT_NAME"):
        top = name.partition(".")[0]
        beside = (folder / f"{top}.py", folder / top / "__init__.py")
        if top != "mhbench" and any(file.is_file() and is_users(str(file)) for file in beside):
            raise UserError.of("searching.late_import", function=function.__qualname__, name=name)


def _names(code: CodeType, *operations: str) -> list[str]:
    """The names that these operations look up, in a function or its inner functions."""
    own = [i.argval for i in dis.get_instructions(code) if i.opname in operations]
    inner = [const for const in code.co_consts if isinstance(const, CodeType)]
    return own + [name for const in inner for name in _names(const, *operations)]


@cache
def of_module(module: str) -> str:
    """A hash of one of this package's modules, and of whatever it imports, however indirectly."""
    return _hash_of({name: _source(name) for name in _reached(module)})


def of_own_code(module: str) -> str:
    """The same without the libraries' versions, which are slow to look up."""
    return _hash_of({name: _source(name) for name in _reached(module) & _files().keys()})


def _hash_of(sources: dict[str, str]) -> str:
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:32]


def _reached(module: str) -> set[str]:
    reached, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += _read(name)[1] if name in _files() else []
    return reached


def _source(module: str) -> str:
    return _read(module)[0] if module in _files() else _version(module)


@cache
def _version(library: str) -> str:
    return repr([version(each) for each in sorted(_distributions().get(library, ()))])


class _WithoutWording(ast.NodeTransformer):
    """Removes from a module whatever is only read by people, and so changes no number."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Raise()

    def visit_If(self, node: ast.If) -> ast.AST | None:
        is_for_types = isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING"
        return None if is_for_types else self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if (node.module or "").startswith(_WORDING_MODULES) else node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.body = [each for each in node.body if _defined_name(each) not in _WORDING_MEMBERS]
        return self.generic_visit(node)


def _defined_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
            return name
        case ast.FunctionDef(name=name):
            return name
    return None


@cache
def _read(module: str) -> tuple[str, list[str]]:
    """One of this package's modules: its code without its wording, and its imports."""
    file = _files()[module]
    tree, names = _WithoutWording().visit(ast.parse(file.read_bytes())), []
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            members = [f"{source}.{alias.name}" for alias in node.names]
            names += [member if member in _files() else source for member in members]
    imported = [name if name in _files() else name.partition(".")[0] for name in names]
    return ast.dump(tree), [name for name in imported if name not in sys.stdlib_module_names]


@cache
def _files() -> dict[str, Path]:
    """This package's modules, by name."""
    paths = {
        file.relative_to(_ROOT).with_suffix(""): file for file in _ROOT.glob("mhbench/**/*.py")
    }
    return {".".join(path.parts).removesuffix(".__init__"): file for path, file in paths.items()}


_distributions = cache(packages_distributions)
