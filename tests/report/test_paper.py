import re
import shutil
import subprocess
import zipfile

import docx
import numpy as np
import pandas as pd
import pytest

import mhbench
from mhbench.models import MODELS
from mhbench.models.deep.kinds import DEEP, SOURCES
from mhbench.optimizers import registry
from mhbench.report.parts.table import Table, named
from mhbench.report.render.latex import escaped, to_document
from mhbench.report.render.manuscript import omml
from mhbench.words import in_both

HOSTILE = r"a_b & 5% \input{x} $y$ <w:p>"


@pytest.fixture(scope="module", params=["en", "zh"])
def folder(request, tmp_path_factory):
    rng, out = np.random.default_rng(0), tmp_path_factory.mktemp("paper")
    frame = pd.DataFrame({HOSTILE: rng.normal(size=80), "b": rng.normal(size=80)})
    frame["强度" if request.param == "zh" else "y"] = frame[HOSTILE] * 3 + rng.normal(size=80)
    settings = {"runs": 7, "budget": 30, "hidden": 5, "jobs": 1, "interval": 0.8}
    settings |= {"figures": ["box", "beeswarm", "band"], "lang": request.param}
    mhbench.compare(frame, methods=["ssa", "random", "linear"], out=out, **settings)
    return out


def test_every_table_figure_and_reference_is_numbered_in_order_and_cited(folder):
    text = (folder / "paper.tex").read_text(encoding="utf-8")
    for kind, least in (("tab", 5), ("fig", 3)):
        labels = re.findall(rf"\\label\{{{kind}:(\d+)", text)
        assert labels == re.findall(rf"\\ref\{{{kind}:(\d+)", text)
        assert labels == [str(n + 1) for n in range(max(len(labels), least))]
    cited = dict.fromkeys(",".join(re.findall(r"\\cite\{(.*?)\}", text)).split(","))
    assert list(cited) == re.findall(r"@\w+\{(\w+),", (folder / "paper.bib").read_text("utf-8"))


def test_word_has_styles_equations_and_the_studys_numbers_and_names(folder):
    paragraphs = docx.Document(folder / "paper.docx").paragraphs
    assert {"Title", "Heading 1", "Caption"} <= {p.style.name for p in paragraphs}
    with zipfile.ZipFile(folder / "paper.docx") as file:
        assert b"<m:oMathPara" in file.read("word/document.xml")
    prose = " ".join(p.text for p in paragraphs if p.style.name == "Body Text")
    best = pd.read_csv(folder / "runs.csv").groupby("method").test_rmse.mean().min()
    assert HOSTILE in prose and f"{best:.4g}" in prose
    assert not re.search(r"\(s\)|--[a-z]|\+\+|\(=\)|[\ue000\ue001]", prose)


@pytest.mark.skipif(not all(map(shutil.which, ["xelatex", "pdffonts"])), reason="needs LaTeX")
def test_latex_compiles_with_names_as_text_and_figures_have_no_type_3_font(folder, tmp_path):
    here = shutil.copytree(folder, tmp_path / "copy")

    def run(*command):
        return subprocess.run(command, cwd=here, check=True, capture_output=True).stdout.decode()

    engine = re.search(r"\w+latex", (here / "paper.tex").read_text(encoding="utf-8"))[0]
    for command in (engine, "bibtex", engine, engine):
        run(command, *["-halt-on-error"] * (command == engine), "paper")
    text = " ".join(run("pdftotext", "paper.pdf", "-").split())
    assert "input{x}" in text and "??" not in text
    assert ("F. Wilcoxon" if engine == "pdflatex" else "WILCOXON F.") in text
    fonts = run("pdffonts", str(next(here.glob("figures/*band.pdf"))))
    assert "TrueType" in fonts and "Type 3" not in fonts


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs LaTeX")
def test_latex_has_the_symbols_of_chinese_sheets(tmp_path):
    table = Table("t", "Ⅳ类 ① △T ∑REE CO₂ 1∶2 ϕ ㎡", named("ab"), [["Ⅰ", "c′"]])
    (tmp_path / "t.tex").write_bytes(to_document([table], "zh"))
    subprocess.run(
        ["xelatex", "-halt-on-error", "t"], cwd=tmp_path, check=True, capture_output=True
    )
    assert b"Missing character" not in (tmp_path / "t.log").read_bytes()
    assert escaped("Ⅳ类") == "IV类"


@pytest.mark.parametrize(
    "name", [*(m for m in MODELS if m not in DEEP), *SOURCES, *registry.BUILT_IN]
)
def test_every_built_in_has_a_description_whose_formulas_word_can_hold(name):
    entry = in_both(f"theory.{name}")
    formulas = list(entry.get("math", ()))
    for text in (entry["en"], entry["zh"]):
        assert text.count("¶") == len(entry.get("math", ()))
        formulas += re.findall(r"\$(.+?)\$", text)
    for formula in formulas:
        assert "\\" not in omml.to_omml(formula)
