"""Comparisons among variants: swept settings, ablated improvements, and shifted functions."""

from collections.abc import Iterator, Sequence

from mhbench.report.analysis import Analysis
from mhbench.report.comparison import countable, labels_of, means_of, tally
from mhbench.report.names import inline, slugs
from mhbench.report.outcome import Outcome
from mhbench.report.table import Cell, Number, Table, embolden
from mhbench.report.tables import footnotes, tests
from mhbench.report.tables.setup import assignments
from mhbench.report.wording import Wording, in_text, numeral
from mhbench.stats.ranks import friedman, ranks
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


def sensitivity(analysis: Analysis, words: Wording) -> Iterator[Table]:
    """For each swept method, a row per problem and a column per setting."""
    families = swept_families(analysis)
    for (family, methods), slug in zip(families.items(), slugs(families), strict=True):
        settings = [method.name for method in methods]
        outcomes = [each for each in analysis.ranked if set(settings) <= each.labels.keys()]
        rows: list[list[Cell]] = []
        for each in outcomes:
            means = [Number.mean(each.matrix[name].dropna().to_numpy()) for name in settings]
            rows.append([each.title, *embolden(means, each.best)])
        p = friedman(ranks(means_of(outcomes, settings).to_numpy(float))).p
        metrics = list(dict.fromkeys(inline(outcome.label) for outcome in outcomes))
        yield Table(
            f"sensitivity-{slug}",
            words("sensitivity", method=family, metrics=metrics),
            [words(f"one_of_{analysis.noun}"), *(assignments(m.swept, words) for m in methods)],
            [*rows, [words("mean_rank"), *tests.rank_cells(outcomes, settings)]],
            words("sensitivity_note", p=in_text(numeral(p, 3))),
        )


def swept_families(analysis: Analysis) -> dict[str, list[MethodInfo]]:
    """Each swept method's settings, where all have results on two problems or more."""
    found: dict[str, list[MethodInfo]] = {}
    for method in analysis.results.methods:
        if method.swept:
            found.setdefault(method.family, []).append(method)
    return {
        family: methods
        for family, methods in found.items()
        if min(means_of(analysis.ranked, [m.name for m in methods]).shape) > 1
    }


def _parts(full: MethodInfo) -> tuple[dict[str, list[str]], list[str]]:
    """What each variant lacks, and all that any lacks."""
    lacking = {full.name: [], **full.ablations}
    return lacking, list(dict.fromkeys(part for lacked in lacking.values() for part in lacked))


def ablation_totals(
    full: MethodInfo, slug: str, outcomes: Sequence[Outcome], words: Wording
) -> Iterator[Table]:
    """Over all problems, each variant's mean rank and the full method's verdicts against it."""
    (lacking, parts), labels = _parts(full), labels_of(outcomes)
    if len(means_of(outcomes, list(lacking))) < 2:
        return
    places, (counted, ending) = tests.rank_cells(outcomes, lacking), countable(outcomes)
    rows: list[list[Cell]] = []
    for (name, lacked), place in zip(lacking.items(), places, strict=True):
        counts: list[Cell] = [""] * 4
        if name != full.name:
            found = tally(counted, full.name, name)
            counts = [*found, len(means_of(counted, [full.name, name])) - sum(found)]
        has = [words("no" if part in lacked else "yes") for part in parts]
        rows.append([labels[name], *has, place, *counts])
    verdicts = (f"full_{key}{ending}" for key in ("better", "level", "worse"))
    totals = words.each("mean_rank", *verdicts, "too_few")
    table = Table(
        f"variants-{slug}",
        words("variants", method=full.label),
        [words("variant"), *map(words.term, parts), *totals],
        rows,
        words.join([words(f"variants_note{ending}"), words("ablation_note")]),
    )
    yield table if any(row[-1] for row in rows) else table.take(range(len(table.header) - 1))


def ablation(
    full: MethodInfo, slug: str, outcomes: Sequence[Outcome], words: Wording
) -> Iterator[Table]:
    """An improved optimizer beside each variant that lacks some of its improvements."""
    lacking, parts = _parts(full)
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
