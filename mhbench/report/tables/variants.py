"""Comparisons among variants: swept settings, ablated improvements, and shifted functions."""

from collections.abc import Iterator, Sequence

from mhbench.report.analysis import Analysis, Outcome
from mhbench.report.names import inline
from mhbench.report.table import Cell, Number, Table, embolden
from mhbench.report.tables import footnotes, tests
from mhbench.report.tables.setup import assignments
from mhbench.report.wording import Wording
from mhbench.study.results import MethodInfo


def sweep(outcome: Outcome, words: Wording) -> Iterator[Table]:
    """A row per value of the swept settings, and a column per method."""
    columns: dict[str, dict[str, Number]] = {}
    samples = outcome.samples(outcome.metric)
    for method in outcome.methods:
        if method.swept:
            mean = Number.mean(samples[method.name])
            columns.setdefault(method.family, {})[assignments(method.swept, words)] = mean
    for column in columns.values():
        column.update(zip(column, embolden(list(column.values()), outcome.best), strict=True))
    if values := dict.fromkeys(value for column in columns.values() for value in column):
        yield Table(
            f"sweep-{outcome.slug}",
            words("sweep", problem=outcome.title, metric=outcome.label),
            [words("setting"), *columns],
            [[value, *(column.get(value, "") for column in columns.values())] for value in values],
            words("sweep_note"),
            outcome=outcome.title,
        )


def ablation(
    full: MethodInfo, slug: str, outcomes: Sequence[Outcome], words: Wording
) -> Iterator[Table]:
    """An improved optimizer beside each variant that lacks some of its improvements."""
    lacking = {full.name: [], **full.ablations}
    parts = list(dict.fromkeys(part for lacked in lacking.values() for part in lacked))
    outcomes = [outcome for outcome in outcomes if full.name in outcome.labels]
    rows: list[list[Cell]] = []
    for outcome in outcomes:
        samples = outcome.samples(outcome.metric)
        present = [name for name in lacking if name in samples]
        means = embolden([Number.mean(samples[name]) for name in present], outcome.best)
        for name, mean in zip(present, means, strict=True):
            has = [words("no" if part in lacking[name] else "yes") for part in parts]
            test: list[Cell] = ["", ""]
            if name != full.name:
                found = outcome.compare(name, full.name)
                test = [tests.p_value(found.p_holm), found.verdict]
            rows.append([outcome.title, outcome.labels[name], *has, mean, *test])
    if rows:
        metrics = list(dict.fromkeys(inline(outcome.label) for outcome in outcomes))
        tested = words.each("mean_sd", "p_holm", "verdict")
        yield Table(
            f"ablation-{slug}",
            words("ablation", method=full.label, metrics=metrics),
            [*words.each("problem", "variant"), *map(words.term, parts), *tested],
            rows,
            words.join([words("ablation_note"), footnotes.verdicts(outcomes, words, full.label)]),
            keys=2,
        )


def centre_bias(analysis: Analysis, words: Wording) -> Iterator[Table]:
    ratios = analysis.shift_ratios
    if not ratios.empty:
        rows = [*ratios.iterrows(), (words("geometric_mean"), analysis.centre_bias)]
        yield Table(
            "centre-bias",
            words("centre_bias"),
            [words("one_of_functions"), *(analysis.labels[name] for name in ratios)],
            [[title, *(Number(value, digits=3) for value in row)] for title, row in rows],
            words("centre_bias_note"),
        )
