import os
import subprocess
import sys
from pathlib import Path

import cloudpickle
import pytest

from mhbench import UserError, minimize, usercode
from mhbench.methods.parsing import parse

NOTEBOOK = """
import functools
import numpy as np
from dataclasses import dataclass, field
from mhbench import Optimizer

SCALE, TABLE = 0.1, np.arange(3000.0)

@functools.cache
def width(kind):
    return SCALE if kind in {"a", "b", "c"} else 1

def scaled(factor):
    return lambda step: factor * step

class Parent(Optimizer):
    @staticmethod
    def twice(x):
        return 2 * x

    @property
    def bias(self):
        return 0.5

@dataclass(frozen=True)
class Cell(Parent):
    shape: object = field(default_factory=lambda: scaled(3))

    def search(self, task, n=5):
        while True:
            steps = [self.shape(width("a")) * TABLE[1500] for _ in range(n)]
            task.evaluate(task.clip(np.sin(task.sample(n)) * self.twice(steps[0]) + self.bias))
"""


def resolve(spec, parameters=None):
    return parse({"use": spec} | (parameters or {}), {}, on_functions=True)


def from_notebook(source):
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    return resolve(namespace["Cell"]).fingerprint


def python(code, **environment):
    command = [sys.executable, "-X", "utf8", "-c", code]
    return subprocess.check_output(command, encoding="utf-8", env=os.environ | environment).strip()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 0.1", "= 0.2"),
        ("np.arange(3000.0)", "np.arange(3000.0) * (np.arange(3000) != 1500)"),
        ('"a", "b"', '"d", "b"'),
        ("scaled(3)", "scaled(4)"),
        ("2 * x", "2 + x"),
        ("0.5", "0.6"),
        ("n=5", "n=6"),
        ("np.sin", "np.cos"),
        ("* TABLE", "/ TABLE"),
    ],
)
def test_any_change_in_a_notebook_changes_the_fingerprint(old, new):
    assert (
        from_notebook(NOTEBOOK)
        == from_notebook(NOTEBOOK)
        != from_notebook(NOTEBOOK.replace(old, new))
    )


def test_a_notebooks_other_variables_do_not_count():
    assert from_notebook(NOTEBOOK + "sample = shape = 7") == from_notebook(NOTEBOOK)


def test_fingerprints_are_the_same_in_another_process(write):
    code = f"{NOTEBOOK}\nfrom mhbench.methods.parsing import parse\n"
    code += "print(*(parse(s, {}, True).fingerprint for s in (Cell, 'my.py:My+levy', 'woa')))"
    here = [
        from_notebook(NOTEBOOK),
        resolve("my.py:My+levy").fingerprint,
        resolve("woa").fingerprint,
    ]
    assert python(code, PYTHONHASHSEED="7").split() == here


def test_editing_a_file_changes_its_fingerprint_alone(write):
    def fingerprints():
        return [resolve(spec).fingerprint for spec in ("my.py:My", "other.py:My", "woa")]

    source = Path("my.py").read_bytes().replace(b"\r\n", b"\n")
    Path("other.py").write_bytes(source)
    before = fingerprints()
    Path("other.py").write_bytes(source.replace(b"\n", b"\r\n"))
    Path("my.py").write_bytes(source + b"# a remark\n")
    assert [a == b for a, b in zip(before, fingerprints(), strict=True)] == [False, True, True]


@pytest.fixture
def with_helper(write):
    write("moves.py", "def size():\n    return 1 // 0\n")
    write(
        "uses.py",
        """\
        from __future__ import annotations
        from dataclasses import dataclass
        from typing import Literal
        import moves
        from mhbench import Optimizer

        @dataclass(frozen=True)
        class Uses(Optimizer):
            mode: Literal["a", "b"] = "a"

            def search(self, task):
                task.evaluate(task.sample(moves.size()))
        """,
    )
    return "uses.py:Uses"


def test_editing_an_imported_neighbour_changes_the_fingerprint(with_helper, write):
    before = resolve(with_helper).fingerprint
    write("moves.py", "def size():\n    return 1 // 2\n")
    assert resolve(with_helper).fingerprint != before


def test_a_users_annotations_are_enforced(with_helper):
    with pytest.raises(UserError, match="'a', 'b'"):
        resolve(with_helper, {"mode": "c"})


def test_code_travels_without_its_files_and_errors_still_point_at_them(with_helper, tmp_path):
    Path("sent").write_bytes(cloudpickle.dumps(resolve(with_helper).optimizer))
    Path("uses.py").unlink()
    Path("moves.py").unlink()
    printed = python(
        "import pickle, mhbench, mhbench.usercode\n"
        "try: mhbench.minimize(pickle.load(open('sent', 'rb')), sum, 0, 1)\n"
        "except Exception as error: print(mhbench.usercode.describe(error))"
    )
    assert printed.startswith("ZeroDivisionError: ")
    assert printed.endswith(f"({tmp_path / 'moves.py'}, line 2)")


def test_a_cached_function_travels_and_can_be_sent_on(write):
    write("cached.py", "import functools\n@functools.cache\ndef twice(x): return 2 * x\n")
    Path("sent").write_bytes(cloudpickle.dumps(usercode.load("cached.py:twice")))
    code = "from cloudpickle import *; print(loads(dumps(load(open('sent', 'rb'))))(4))"
    assert python(code) == "8"


def test_importing_leaves_pickling_alone():
    code = "import copyreg, functools, mhbench.usercode\n"
    assert python(code + "print(type(functools.cache(len)) in copyreg.dispatch_table)") == "False"


@pytest.mark.parametrize(
    ("text", "spec", "message"),
    [
        ("x = 1\ndef f(:\n", "bad.py:f", r"SyntaxError.*bad\.py, line 2"),
        ("\n\nimport not_there\n", "bad.py:f", r"not_there.*bad\.py, line 3"),
        ("raise SystemExit(3)", "bad.py:f", r"SystemExit.*line 1"),
        ("import threading\nL = threading.Lock()\ndef f(): L", "bad.py:f", "cannot be sent"),
        ("", "bad.py:f", "defines no class"),
        ("", "absent.py:f", "no file absent"),
        ("", "my.py:Mi", "Did you mean 'My'"),
        ("", "my.py", "as in my.py:My"),
        ("import mhbench\nclass A(mhbench.Optimizer): ...", "bad.py:A", "search"),
    ],
)
def test_a_file_that_cannot_be_used_is_explained(write, text, spec, message):
    write("bad.py", text)
    with pytest.raises(UserError, match=message):
        resolve(spec)


def test_an_error_in_a_notebook_points_at_its_own_line_not_at_generated_code():
    namespace = {"__name__": "__main__"}
    exec(NOTEBOOK.replace("steps = ", "self.steps = "), namespace)
    with pytest.raises(AttributeError) as caught:
        minimize(cloudpickle.loads(cloudpickle.dumps(namespace["Cell"]())), sum, 0, 1)
    assert str(usercode.describe(caught.value)).endswith("(the cell of Cell.search, line 31)")


def test_an_error_outside_the_users_code_names_no_line():
    assert str(usercode.describe(ValueError("two\nlines"))) == "ValueError: two lines"
