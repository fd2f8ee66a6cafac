from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mhbench import Task, minimize
from mhbench.cli import main
from mhbench.methods.parsing import parse
from mhbench.optimizers import registry
from mhbench.optimizers.conformance import Checks
from mhbench.words import say

every_optimizer = pytest.mark.parametrize("name", registry.BUILT_IN)


@pytest.fixture
def no_centre_bias(monkeypatch):
    """That check takes most of the time, and only ever gives a note."""
    monkeypatch.setattr(Checks, "centre_bias", lambda _: None)


def findings(spec):
    return {
        say(f.check, "en"): f for f in Checks().run(parse(spec, {}, on_functions=True).optimizer)
    }


def failures(spec):
    return {check: str(f.detail) for check, f in findings(spec).items() if f.status == "FAIL"}


def edit(old, new):
    text = Path("my.py").read_text(encoding="utf-8")
    assert old in text
    text = text.replace(old, new).replace("from mhbench", "import numpy as np\nfrom mhbench")
    Path("my.py").write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            n, marks=[pytest.mark.slow] * (n in ("ga", "cmaes", "lshade", "hho", "dbo", "de"))
        )
        for n in registry.BUILT_IN
    ],
)
def test_every_optimizer_conforms(name):
    found = findings(name)
    failed = [check for check, finding in found.items() if finding.status == "FAIL"]
    assert failed == ["Beats random search"] * (name == "random")
    assert found["Does as it declares"].status == "pass"


@every_optimizer
def test_every_optimizer_starts_alike_and_spends_exactly_the_budget(name, trace):
    points, result = trace(name, budget=1000)
    assert len(points) == len(result.curve) == 1000
    assert np.array_equal(points[:30], Task(np.sum, [-3] * 5, 3, budget=1, seed=1).sample(30))


@every_optimizer
@settings(max_examples=12)
@given(
    population=st.integers(4, 33),
    box=st.lists(
        st.tuples(st.floats(-1e3, 1e3), st.sampled_from([0, 1e-6, 1, 1e4])), min_size=0, max_size=4
    ),
    flat=st.booleans(),
)
@pytest.mark.filterwarnings("error")
def test_any_box_and_population_work_without_a_warning(name, population, box, flat):
    lower, width = np.transpose([(0, 1), *box])
    optimizer = registry.create(name, {}, population)
    result = minimize(
        optimizer, lambda x: x.sum(axis=1) * (not flat), lower, lower + width, budget=150
    )
    assert result.evaluations == 150


@pytest.mark.parametrize(
    ("old", "new", "check", "explanation"),
    [
        ("task.rng.normal", "np.random.RandomState().normal", "Repeats with its seed", "task.rng"),
        ("task.clip(", "(", "Stays within bounds", "task.clip(x) first. (my.py, line 36)"),
        ("while True", "for _ in range(500)", "Spends the whole budget", "15,030 of 20,011"),
        ("x = task.sample(self.population_size)", "return", "Runs and evaluates", "without eval"),
        ("self.noise *", "self.nois *", "Runs and evaluates", "'nois' (my.py, line 30)"),
        ("pull = ", "pull = fitness.min() / fitness.max() * ", "Survives NaN", "holds NaN"),
        ("pull = ", "pull = np.sign(x[:, [1]]) ** 2 * ", "Works in one dimension", "IndexError"),
        ("task.clip(", "(lambda x: x.clip(task.lower[0], task.upper[0]))(",
         "Works with unequal bounds", "arrays"),
        ("(task.best_x - x)", "(task.best_x - x).reshape(2, -1, task.dim).reshape(x.shape)",
         "Works with an odd population", "was 25"),
        ("(task.best_x - x)", "0 + 50", "Beats random search", "median"),
    ],
)  # fmt: skip
@pytest.mark.usefixtures("no_centre_bias")
def test_each_fault_is_found_and_explained(write, tmp_path, old, new, check, explanation):
    edit(old, new)
    found = failures("my.py:My")
    assert list(found) == [check]
    assert explanation in found[check].replace(str(tmp_path / "my.py"), "my.py")


@pytest.mark.parametrize(
    ("old", "new", "improvements", "status", "mend"),
    [
        ("noise: float = 0.1", "noise = 0.1; uses_clip = False", "", "FAIL", "uses_clip = True"),
        ("noise: float = 0.1", "noise = 0.1; adopts = False", "", "FAIL", "adopts = True"),
        ("evaluate(trials)", "evaluate(trials.copy())", "+levy", "note", "adopts = False"),
        ("task.clip(", "(lambda x: x.clip(task.lower, task.upper))(", "", "note",
         "uses_clip = False"),
        ("task.sample(self.population_size)",
         "task.rng.uniform(task.lower, task.upper, (self.population_size, task.dim))", "", "note",
         "uses_sample = False"),
    ],
)  # fmt: skip
@pytest.mark.usefixtures("no_centre_bias")
def test_an_untrue_declaration_is_reported(write, old, new, improvements, status, mend):
    edit(old, new)
    found = findings("my.py:My" + improvements)["Does as it declares"]
    assert found.status == status
    assert f"`{mend}`" in str(found.detail)


@pytest.mark.parametrize(("name", "verdict"), [("gwo", "Biased"), ("de", "Not found")])
def test_centre_bias_is_reported(name, verdict):
    assert str(findings(name)["Centre bias"].detail).startswith(verdict)


def test_the_command_passes_a_new_file(write, capsys):
    assert not main(["new-optimizer", "my-whale"])
    assert not main(["check", "my_whale.py:MyWhale"])
    assert "no checks failed" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("tried = task.evaluate(trials)", "tried = fitness"),
        ("@dataclass", "while True: pass\n@dataclass"),
        (
            "    def search",
            "    def __post_init__(self):\n        while True: pass\n    def search",
        ),
    ],
)
def test_the_command_does_not_hang_with_the_optimizer(write, capsys, old, new):
    edit(old, new)
    assert main(["check", "my.py:My+levy", "--patience", "2"]) == 1
    printed = capsys.readouterr().out
    assert "evaluated nothing for 2 seconds" in printed
    assert "my.py, line" in printed


@pytest.mark.parametrize("name", ["my", "2fast", "random", "Task", "no/folder/here"])
def test_new_optimizer_refuses_a_bad_name_and_overwrites_nothing(write, name):
    write("my.py", "precious")
    assert main(["new-optimizer", name]) == 2
    assert [path.read_text(encoding="utf-8") for path in Path().iterdir()] == ["precious"]
