"""A user's optimizer in the manuscript, and as the reference of its own sweep."""

import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mhbench
from mhbench import UserError
from mhbench.api.outlook import outlook
from mhbench.optimizers import DE
from mhbench.report.render.manuscript import formulas, omml
from mhbench.study.options import Study
from mhbench.study.plan import Plan

EQUATIONS = r"""
Each agent moves 100% by
$$x \gets x + \sum_{j=1}^{N} \frac{r_j}{2},$$
where $r_j$ is \input{secret} uniform.

$$y=\begin{cases}1, & \text{if } r<0.5,\\ \sqrt[3]{r}, & \text{otherwise}.\end{cases}$$
"""
PSEUDOCODE = """
    while the budget lasts
        for each agent $i$
            move it & evaluate it
    return the best
"""
SMALL = {"runs": 2, "budget": 40, "figures": "none"}


class Mine(DE):
    equations = {"en": EQUATIONS, "zh": "每个个体\n按$x$更新。"}  # noqa: RUF012
    pseudocode = PSEUDOCODE


def compiled(folder):
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper.tex"]
    return not shutil.which("pdflatex") or subprocess.call(command, cwd=folder) == 0


def test_its_section_comes_first_with_its_equations_and_pseudo_code(here, cli):
    mhbench.compare("data.csv", methods=["woa", Mine], out="out", **SMALL)
    paragraphs = docx.Document("out/paper.docx").paragraphs
    texts = [each.text for each in paragraphs]
    start = next(i for i, text in enumerate(texts) if text.endswith("The Mine algorithm"))
    assert texts[start].split()[0].endswith(".1") and texts[start + 1] == "Each agent moves 100% by"
    steps = [each for each in paragraphs if each.style.name == "Algorithm"]
    assert [steps[0].text, steps[3].text] == ["Algorithm 1. Mine", "3:\tmove it & evaluate it"]
    indents = [round(each.paragraph_format.left_indent.mm) for each in steps[1:]]
    assert indents == [8, 14, 20, 8]
    assert b"<m:nary>" in zipfile.ZipFile("out/paper.docx").read("word/document.xml")
    tex = Path("out/paper.tex").read_text("utf-8")
    assert "\\begin{equation}\nx \\gets" in tex and r"\input" not in tex and compiled("out")
    assert cli("report out --lang zh")[0] == 0
    tex = Path("out/paper.tex").read_text("utf-8")
    assert "每个个体按$x$更新。" in tex and "Mine的步骤见算法1。" in tex


def test_a_methods_table_gives_them_too_and_needs_no_new_run(here):
    def study(**written):
        method = {"use": "de", "citation": ["A text of any form."]} | written
        return mhbench.compare("sphere", methods=[method], out="out", **SMALL).seconds

    assert study().equals(study(equations="It is $x^2$."))
    assert "It is $x^2$." in Path("out/paper.tex").read_text("utf-8")
    assert "A text of any form." in Path("out/paper.bib").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"$\input{/etc/passwd}$", r"\\input is not among"),
        (r"$$\text{\write18{ls}}$$", r"\\text is not among"),
        (r"$x \end{equation}$", r"\\end is not among"),
        ("$^^5cinput$", r"holds '\^\^'"),
        ("$x % y$", "holds '%'"),
        ("$α$", r"such as \\alpha"),
        ("$x}{$", "incomplete"),
        (r"$\left(x$", "incomplete"),
        ("$x_a_b$", "incomplete"),
        ("$x\n\ny$", r"no closing \$"),
        ("$\frac{1}{2}$", "put r before"),
        ("$2\theta$", "put r before"),
        ({"fr": "x"}, "must be a text"),
    ],
)
def test_a_formula_that_cannot_be_set_is_refused_before_any_run(text, message):
    with pytest.raises(UserError, match=message):
        outlook({"datasets": ["sphere"], "methods": [{"use": "de", "equations": text}]})


def test_word_and_latex_set_every_command_that_is_accepted(here):
    special = {"left": r"\left(x\right)", "right": "x", "frac": r"\frac{a}{b}"}
    special["dfrac"] = r"\dfrac{a}{b}"
    every = [special.get(name, f"a\\{name}{{x}}") for name in sorted(formulas.COMMANDS)]
    assert not [each for each in every if "\\" in omml.to_omml(each)]
    method = {"use": "de", "equations": " ".join(f"${each}$" for each in every)}
    mhbench.compare("sphere", methods=[method], out="out", **SMALL)
    assert compiled("out")


@given(st.lists(st.sampled_from(["$", "$$", "\n", "\n\n", "x", r"\input", "\\", "{", "}", " "])))
def test_no_accepted_text_lets_another_command_into_a_formula(pieces):
    text = "".join(pieces)
    try:
        formulas.check(text, text, "Mine")
    except UserError:
        return
    for texts, displayed in map(formulas.split, formulas.paragraphs(text)):
        inline = [found for each in texts for found in formulas.INLINE.findall(each)]
        assert not re.search(r"\\input", " ".join([*displayed, *inline]))


@pytest.mark.parametrize(
    ("methods", "parameters", "reference"),
    [
        ("de,woa", {"scale": [0.3, 0.5, 0.9]}, "de[scale=0.5]"),
        ("de", {"scale": [0.3, 0.9]}, "de[scale=0.3]"),
        ("woa,de", {"scale": [0.3, 0.5]}, "woa"),
        (
            "de",
            {"scale": [1, 0.5], "crossover_rate": [0, 0.9]},
            "de[scale=0.5, crossover_rate=0.9]",
        ),
        ("scipy:dual_annealing", {"visit": [2, 2.62]}, "scipy:dual_annealing[visit=2.62]"),
    ],
)
def test_a_sweeps_reference_has_the_default_values(methods, parameters, reference):
    study = {"datasets": ["sphere"], "methods": methods, "parameters": parameters}
    assert Plan.of(Study.parse(study)).explained == reference


def test_the_report_holds_the_others_against_that_reference(here):
    runs = mhbench.compare("data.csv", methods="de", parameters={"scale": [0.3, 0.5]}, **SMALL)
    tex = Path(runs.attrs["folder"], "paper.tex").read_text("utf-8")
    assert "comparisons with the reference, DE-ELM (scale=0.5)," in tex
