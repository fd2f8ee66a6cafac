"""Edits to a copy of the package change the keys of just the runs that can reach them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mhbench

KEYS = """
import json
from mhbench.study.options import Study
from mhbench.study.plan import Plan
plan = Plan.of(Study.parse({"datasets": "data.csv", "methods": "woa,pso,pso-kelm,linear"}))
keys = {cell.method.name: cell.key for cell in plan.cells}
plan = Plan.of(Study.parse({"datasets": "sphere", "methods": "pso", "shift": "no"}))
print(json.dumps(keys | {"on sphere": plan.cells[0].key}))
"""
SCORE = """
import numpy as np, mhbench
from mhbench.models.elm.compiled import is_cached
was = is_cached()
x = np.linspace(0, 1, 30)[:, None]
print(was, mhbench.ELMRegressor(None, hidden=2, random_state=0).fit(x, x[:, 0] ** 3).curve_[0])
"""


@pytest.fixture
def copy(here):
    """Run code on a copy of the package in the working folder."""
    shutil.copytree(Path(mhbench.__file__).parent, "mhbench", ignore=lambda *_: ["__pycache__"])

    def run(code, **variables):
        command, environment = [sys.executable, "-B", "-c", code], os.environ | variables
        return subprocess.check_output(command, env=environment, encoding="utf-8")

    return run


def edit(name, old, new):
    file = Path("mhbench", name)
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.slow
def test_a_key_covers_what_its_run_can_reach(copy):
    seen = [json.loads(copy(KEYS))]

    def changed():
        seen.append(json.loads(copy(KEYS)))
        return [method for method, key in seen[-1].items() if key != seen[-2][method]]

    edit("models/fitted/to_matlab.py", "padded", "wider")
    edit("report/parts/table.py", "112", "113")
    edit(
        "models/kernels/kelm.py",
        '"""The kernel ELM',
        '# A comment.\n"""A docstring. The kernel ELM',
    )
    edit("words/messages/searching.toml", "bounds must be numbers,", "bounds must be numbers")
    edit("words/message.py", '" and "', '", and "')
    edit("errors.py", "MOST_CHOICES = 30", "MOST_CHOICES = 20")
    edit("task.py", '"searching.holds_nan"', '"searching.has_nan", about="budget"')
    edit("optimizers/pso.py", '"shi1998"', '"kennedy1995"')
    edit("models/baselines/linear.py", "\n\n\n@dataclass", '\n"""A new docstring."""\n\n@dataclass')
    Path("mhbench/models/further").mkdir()
    Path("mhbench/models/further/new.py").write_text("SIZE = 1", encoding="utf-8")
    edit("optimizers/woa.py", "= 30", "= 30 + 0")
    assert changed() == ["woa"]
    edit("models/kernels/solving.py", "\n    return", "\n    from ..further import new\n    return")
    assert changed() == ["pso-kelm"]
    edit("models/further/new.py", "1", "2")
    assert changed() == ["pso-kelm"]
    edit("models/elm/lanes.py", "2**52", "2.0**52")
    assert changed() == ["woa", "pso"]
    edit("data/preparation.py", "-2.86", "-2.87")
    edit("models/base.py", "\n\n\n@dataclass", "\nSIZE = 1\n\n@dataclass")
    assert changed() == ["woa", "pso", "pso-kelm", "linear"]
    edit("task.py", "import time", "import time, os")
    assert changed() == list(seen[0])


@pytest.mark.slow
def test_machine_code_is_never_older_than_its_source(copy):
    (_, first), (was_cached, again) = copy(SCORE).split(), copy(SCORE).split()
    assert (was_cached, again) == ("True", first)
    edit("models/elm/activations.py", "        return _sigmoid(z)", "        return _sine(z)")
    was_cached, edited = copy(SCORE).split()
    assert was_cached == "False"
    assert edited != first


@pytest.mark.slow
def test_it_runs_with_nowhere_to_keep_machine_code(copy):
    Path("mhbench/models/elm/__pycache__").touch()
    nowhere = (
        "import numba; numba.core.caching.UserWideCacheLocator.from_function = lambda *_: None"
    )
    was_cached, fitness = copy(nowhere + SCORE, NUMBA_CACHE_DIR="").split()
    assert was_cached == "False"
    assert float(fitness) < 0.3
