"""The manual's commands and examples, run as written but for their size."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pandas as pd
import pytest

import mhbench
from mhbench.api import studies
from mhbench.cli import main
from mhbench.study.options import Study
from mhbench.study.plan import Plan

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|sh|toml|matlab)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.filterwarnings("error:.* failed in .* run")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text(encoding="utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    if "```matlab\n% file" in page.read_text(encoding="utf-8") and not shutil.which("octave-cli"):
        pytest.skip("needs Octave")
    if page.name == "deep.md":
        pytest.importorskip("torch")
    run_study, small = studies.run_study, {"runs": 2, "budget": 40, "figures": "none"}

    def run_small(given, *rest, **named):
        if page.name == "evidence.md":  # Its studies repeat one design on many datasets.
            given = given | {"datasets": given["datasets"][:1]}
        return run_study(given | small, *rest, **named)

    monkeypatch.setattr(studies, "run_study", run_small)
    shutil.copytree(ROOT / "experiments", tmp_path / "experiments")
    monkeypatch.chdir(tmp_path)
    script = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if named := re.match(r"[#%] file: (\S+)", code):
            if not named[1].startswith("mhbench/"):  # Those are for the test below.
                Path(named[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, vars(script))
        for line in re.findall(r"(?:^|&& )mhbench (.*)", code, re.MULTILINE) * (language == "sh"):
            arguments = shlex.split(line, comments=True)
            if arguments[0] == "fit" and not {"--runs", "--run"} & {*arguments}:
                arguments += ["--runs", "1"]
            assert main(arguments) == 0, line


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "heading", "finding"),
    [("en", "Stability", "varied least."), ("zh", "稳定性", "的波动最小。")],
)
def test_a_section_that_is_added_as_the_manual_says_reaches_every_medium(
    here, lang, heading, finding
):
    shutil.copytree(Path(mhbench.__file__).parent, "mhbench")
    manual = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    for form, name, code in re.findall(
        r"^```(\w+)\n# file: (mhbench/\S+)\n(.*?)^```", manual, re.M | re.S
    ):
        file = Path(name)
        file.parent.mkdir(exist_ok=True)
        file.write_text(patched(file, code) if form == "diff" else code, encoding="utf-8")
    line = (
        f"-m mhbench compare data.csv --methods elm,linear --runs 3 --figures spread --lang {lang}"
    )
    printed = subprocess.check_output([sys.executable, *line.split()], encoding="utf-8")
    page, paper = (
        Path("results/data", name).read_text("utf-8") for name in ("report.html", "paper.tex")
    )
    assert all(finding in text for text in (printed, page, paper))
    assert f">{heading}</h3>" in page and f"\\subsection{{{heading}}}" in paper
    assert "figures/data_spread.pdf" in paper and "figures/data_spread.png" in page
    deviations = pd.read_csv("results/data/runs.csv").groupby("method", sort=False).test_rmse.std()
    table = pd.read_csv("results/data/tables/stability-data.csv")
    assert table.iloc[:, 1].tolist() == pytest.approx(deviations.tolist())
    assert f"{deviations.iloc[0]:.4g}" in printed.partition(table.columns[1])[2]


def patched(file, diff):
    text = file.read_text(encoding="utf-8")
    for context, added in re.findall(r"^ (.*\n)\+(.*\n)", diff, re.M):
        assert text.count(f"\n{context}") == 1
        text = text.replace(f"\n{context}", f"\n{context}{added}")
    return text


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("results/*/README.md")], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!http)(.*?)\)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_names_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [p.name for p in ROOT.glob("docs/*.md") if f"docs/{p.name}" not in readme] == []


@pytest.mark.parametrize("file", sorted(ROOT.glob("experiments/*.toml")), ids=lambda p: p.name)
def test_an_experiment_is_valid_and_spares_the_published_results(file):
    if file.stem == "deep":
        pytest.importorskip("torch")
    plan = Plan.of(Study.parse(studies.from_file(file, {})))
    assert plan.cells
    assert not (ROOT / (plan.study.out or f"results/{file.stem}") / "README.md").exists()
