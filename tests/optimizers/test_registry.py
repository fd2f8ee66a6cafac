import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mhbench import UserError
from mhbench.methods.parsing import parse
from mhbench.optimizers import GA, SSA, WOA, Improved
from mhbench.optimizers.registry import BUILT_IN, names


def resolve(spec, parameters=None, population=None):
    return parse({"use": spec} | (parameters or {}), {"population": population}, on_functions=True)


@pytest.mark.parametrize(
    "spec", [*BUILT_IN, "woa+cosine+levy", "pymoo:BRKGA", "scipy:differential_evolution"]
)
def test_resolved_parameters_give_the_same_optimizer_again(spec):
    first = resolve(spec, {}, 25)
    again = resolve(spec.upper(), json.loads(json.dumps(first.parameters)))
    assert first.parameters["population_size"] == 25
    assert (again.optimizer, again.fingerprint) == (first.optimizer, first.fingerprint)


def test_the_built_in_names_keep_their_order():
    released = ["woa", "ssa", "pso", "ga", "gwo", "hho", "dbo", "de", "lshade", "cmaes", "random"]
    assert [name for name in BUILT_IN if name in released] == released


def test_a_class_imported_by_the_package_is_built_in():
    code = (
        "import mhbench.optimizers as package, mhbench.optimizers.template as new\n"
        "package.Template = new.Template\n"
        "from mhbench.optimizers import registry\n"
        "print(type(registry.create('template', {}, 5)).__name__, 'template' in registry.names())"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"Template", b"True"]


def test_names_classes_and_instances():
    assert resolve("WOA").optimizer == resolve(WOA).optimizer == resolve(WOA()).optimizer
    assert resolve(WOA(spiral=2), {"variant": "authors"}, 6).optimizer == WOA(6, "authors", 2)
    assert resolve("ga", {"population_size": 6}, 50).optimizer == GA(6)
    assert [resolve(s).label for s in ("random", "Ssa+Tent", "lshade")] == [
        "Random",
        "SSA+tent",
        "L-SHADE",
    ]


@pytest.mark.parametrize("spec", ["ssa+tent+levy", Improved(SSA(), ("tent", "levy"))])
def test_an_improvement_can_be_left_out(spec):
    full = resolve(spec)
    assert [full.without(names).label for names in (["tent", "levy"], ["tent"])] == [
        "SSA",
        "SSA+levy",
    ]


@pytest.mark.parametrize(
    ("spec", "parameters", "message"),
    [
        ("whoa", {}, "Did you mean 'woa'"),
        ("woa", {"populaton_size": 9}, "Did you mean 'population_size'"),
        ("woa", {"variant": "author"}, "'paper', 'authors'"),
        ("woa", {"population_size": 2.5}, "integer"),
        ("de", {"population_size": 3}, "greater than or equal to 4"),
        ("pso", {"social": float("nan")}, "finite"),
        ("ssa", {"scouts": 31}, "population of 30"),
        ("woa+cosine", {"decay": "convex"}, "same job"),
        ("pymo:DE", {}, "pymoo:NAME"),
        (dict, {}, "not an optimizer"),
    ],
)
def test_mistakes_are_explained(spec, parameters, message):
    with pytest.raises(UserError, match=message):
        resolve(spec, parameters)


def test_a_class_refuses_a_wrong_parameter_when_made_directly():
    with pytest.raises(UserError, match="variant"):
        WOA(variant="author")


def test_a_path_may_hold_a_plus_a_colon_and_chinese(write, tmp_path):
    folder = tmp_path / ("c++ 算法" if sys.platform == "win32" else "C:c++ 算法")
    folder.mkdir()
    path = Path("my.py").rename(folder / "my.py")
    resolved = resolve(f"{path}:My+levy", {"noise": 1})
    assert (resolved.label, resolved.stem) == ("My+levy", f"{path}:My")
    assert resolved.parameters == {"population_size": 30, "noise": 1}


def test_an_installed_packages_entry_point(write, tmp_path, monkeypatch, trace):
    Path("shoal-1.dist-info").mkdir()
    write("shoal-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: shoal\nVersion: 1\n")
    write("shoal-1.dist-info/entry_points.txt", "[mhbench.optimizers]\nshoal = shoal_plug_in:My\n")
    write("shoal_plug_in.py", Path("my.py").read_text(encoding="utf-8"))
    monkeypatch.syspath_prepend(tmp_path)
    assert "shoal" in names()
    assert np.array_equal(trace("Shoal+gauss")[0], trace("my.py:My+gauss")[0])


def test_importing_the_registry_loads_no_heavy_library():
    code = "import sys, mhbench.optimizers.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pymoo", "scipy", "cmaes", "pydantic", "pandas"} & set(loaded)
