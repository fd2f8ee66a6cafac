"""The formulas and the sources of the problems."""

import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from mhbench.report.analysis.functions import FunctionOutcome
from mhbench.report.parts.section import Citation, Sentence, Theory
from mhbench.report.parts.table import Column, Table, headed
from mhbench.words import Message, Wording, has, in_both

SUITES = {"classic": "yao1999", "BBOB": "hansen2009"}
SUITES |= {f"CEC {year}": f"cec{year}" for year in (2014, 2017, 2019, 2020, 2022)}


def counted(outcomes: Sequence[FunctionOutcome], words: Wording) -> list[str]:
    """How many are test functions, and how many design problems."""
    applied = sum(each.about.is_design for each in outcomes)
    counts = {"summary.of_functions": len(outcomes) - applied, "summary.of_designs": applied}
    return [words(key, count=count) for key, count in counts.items() if count]


def sources(outcomes: Sequence[FunctionOutcome]) -> Iterator[Sentence]:
    for suite in dict.fromkeys(each.about.suite for each in outcomes if each.about.suite in SUITES):
        key = "functions.of_classic" if suite == "classic" else "functions.of_suite"
        yield Message(key, suite=suite, source=Citation([SUITES[suite]]))


def formulas(outcomes: Sequence[FunctionOutcome], words: Wording) -> Table | None:
    """Of the classical functions, as published."""
    known = list(
        tomllib.loads(Path(__file__).with_name("formulas.toml").read_text("utf-8")).items()
    )
    numbers = sorted({each.about.number or 0 for each in outcomes if each.about.suite == "classic"})
    rows = [[f"F{number}", *known[number - 1]] for number in numbers]
    keys = (f"functions.symbols_{name.rstrip('_0123456789')}" for _, name, _ in rows)
    notes = [words(key) for key in dict.fromkeys(keys) if has(key)]
    has_constants = any("a_" in formula for *_, formula in rows)
    note = words.join([*notes, words("functions.constants") if has_constants else ""])
    columns = [
        *headed(words, "functions.number", "report.one_of_functions"),
        Column("f(x)", is_math=True),
    ]
    return Table("formulas", words("functions.formulas"), columns, rows, note, 2) if rows else None


def designs(outcomes: Sequence[FunctionOutcome]) -> Iterator[Theory]:
    for name in (each.problem.name for each in outcomes if each.about.suite == "engineering"):
        if has(key := f"theory.{name}"):
            yield Theory([key], in_both(key).get("sources", ()))


def heading(outcome: FunctionOutcome, words: Wording) -> str:
    """Its name in a figure, where a built-in design problem has one in each language."""
    name = outcome.problem.name
    is_built_in = outcome.about.suite == "engineering" and outcome.title == name
    return words(f"functions.name_{name}") if is_built_in else outcome.heading
