import html
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import docx
import pandas as pd
import pytest

OBJECTIVES = {
    1: "--maximize y",
    2: '--maximize y --minimize "$<b>&%_=2*水泥+b"',
    3: "--maximize y --minimize 水泥 --minimize days --weight y=2",
    4: "--maximize y --minimize 水泥 --minimize days --minimize b",
}


@pytest.mark.parametrize(("count", "lang"), [(1, "en"), (2, "en"), (3, "zh"), (4, "zh")])
def test_the_folder(count, lang, model, here, cli):
    flags = f'{OBJECTIVES[count]} --where "y>=20" --range b=1, --runs 2 --budget 300 --lang {lang}'
    status, printed, _ = cli(f"design {model.as_posix()} {flags}")
    folder = Path("results/design")
    designs, page = pd.read_csv(folder / "designs.csv"), (folder / "report.html").read_text("utf-8")
    paper = "\n".join(each.text for each in docx.Document(folder / "paper.docx").paragraphs)
    chosen = designs[designs.chosen].iloc[0]
    assert status == 0 and designs.b.min() >= 1 and (len(designs) > 1) == (count > 1)
    for text in printed, page, paper:
        assert all(f"{chosen[key]:.2f}" in text for key in ("y", "lower[y]", "upper[y]"))
        assert ("TOPSIS" in text) == (count > 1) and "<b>&" not in page
    figures = {file.stem.removeprefix("design_") for file in folder.glob("figures/*.png")}
    assert figures == {"coordinates", "searches", *(["front"] if count in (2, 3) else [])}
    if count == 1:
        again = html.unescape(re.search("<pre>mhbench (.*)</pre>", page)[1])
        assert cli(again)[0] == 0 and designs.equals(pd.read_csv("results/design-2/designs.csv"))


@pytest.mark.parametrize("luck", [0, 60])
def test_a_sample_that_beats_the_design_in_every_objective_is_named(luck, keep, mixes, here, cli):
    table = mixes[["b", "y"]].assign(cement=mixes["水泥(kg/m³)"], days=mixes.days)
    table = table.assign(y=3 * table.cement + table.b + table.days)
    best = table.cement.idxmin()
    table.loc[best, "y"] += luck
    flags = "--maximize y --minimize cement --runs 1 --budget 1500"
    printed = cli(f"design {keep(table, target='y').as_posix()} {flags}")[1]
    assert (f"As measured, row {best + 2} was at least as good" in printed) == bool(luck)


def test_nothing_of_the_users_is_replaced(model, here, cli):
    line = f"design {model.as_posix()} --maximize y --runs 1 --budget 100 --out "
    Path("mine").mkdir()
    Path("mine/designs.csv").write_text("my notes")
    Path("study").mkdir()
    Path("study/study.sqlite").touch()
    assert [cli(line + out)[0] for out in ("mine", "study", "data.csv")] == [2, 2, 2]
    assert Path("mine/designs.csv").read_text() == "my notes"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs LaTeX")
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_workers_give_the_same_designs_and_the_latex_compiles(lang, model, here, cli):
    line = f"design {model.as_posix()} {OBJECTIVES[2]} --where 水泥≤b --runs 3 --lang {lang}"
    assert cli(f"{line} --jobs 1 --out one")[0] == cli(f"{line} --jobs 2 --out two")[0] == 0
    assert Path("one/designs.csv").read_bytes() == Path("two/designs.csv").read_bytes()
    subprocess.run(shlex.split("xelatex -halt-on-error paper.tex"), cwd="one", check=True)
    assert "Missing character" not in Path("one/paper.log").read_text("utf-8", "replace")


def test_a_formulas_brackets_are_no_unit(model, here, cli):
    flags = '--maximize "lower(y)" --minimize "水泥*(b+days)" --runs 1 --budget 200'
    printed = cli(f"design {model.as_posix()} {flags}")[1]
    paper = " ".join(each.text for each in docx.Document("results/design/paper.docx").paragraphs)
    assert "a lower(y) of" in printed and "水泥*(b+days) of" in printed
    assert "maximize lower(y) and minimize 水泥*(b+days)" in paper
