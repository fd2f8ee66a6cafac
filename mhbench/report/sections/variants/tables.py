"""The tables of swept settings and of ablated improvements."""

from collections.abc import Iterator, Sequence

from mhbench.report.analysis.comparison import countable, labels_of, tally
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.ranking import means_of
from mhbench.report.analysis.study import Analysis
from mhbench.report.analysis.variants import ablated_parts, swept_families
from mhbench.report.parts.cells import Cell, Number, embolden
from mhbench.report.parts.slugs import slugs
from mhbench.report.parts.table import Table, headed, named
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.cells import assignments, p_value, problem_column, rank_cells
from mhbench.report.sections.common.prose import clauses
from mhbench.stats.ranks import friedman, ranks
from mhbench.study.results import MethodInfo
from mhbench.words import Wording
from mhbench.words.numbers import in_text, numeral

TALLIES = "variants.full_better", "variants.full_level", "variants.full_worse"
SURE_TALLIES = (
    "variants.full_better_surely",
    "variants.full_level_surely",
    "variants.full_worse_surely",
)


def sweep(outcome: Outcome, words: Wording) -> Table | None:
    """A row per value of the swept settings, and a column per method."""
    columns: dict[str, dict[str, Number]] = {}
    samples = outcome.samples(outcome.metric)
    for method in outcome.methods:
        if method.swept:
            mean = Number.mean(samples[method.name])
            columns.setdefault(method.family, {})[assignments(method.swept, words)] = mean
    for column in columns.values():
        column.update(zip(column, embolden(list(column.values()), outcome.best), strict=True))
    if not columns:
        return None
    best = [
        words("variants.setting_for", setting=tops, method=family)
        for family, column in columns.items()
        if (tops := [setting for setting, mean in column.items() if mean.bold])
    ]
    values = dict.fromkeys(value for column in columns.values() for value in column)
    return Table(
        f"sweep-{outcome.slug}",
        words("variants.sweep_table", problem=outcome.title, metric=outcome.label),
        headed(words, "variants.setting") + named(columns),
        [[value, *(column.get(value, "") for column in columns.values())] for value in values],
        words("variants.sweep_note"),
        finding=words("variants.best_settings", each=clauses(best, words)) if best else "",
    )


def sensitivity(analysis: Analysis[Outcome], words: Wording) -> Iterator[Table]:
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
        metrics, places = footnotes.tested_metrics(outcomes), rank_cells(outcomes, settings)
        heads = [assignments(method.swept, words) for method in methods]
        best = [head for head, place in zip(heads, places, strict=True) if place.bold]
        yield Table(
            f"sensitivity-{slug}",
            words("variants.sensitivity_table", method=family, metrics=metrics),
            [problem_column(analysis.noun, words), *named(heads)],
            [*rows, [words("report.mean_rank"), *places]],
            words("variants.sensitivity_note", p=in_text(numeral(p, 3))),
            finding=words("variants.best_ranked", method=family, setting=best) if best else "",
        )


def ablation_totals(
    full: MethodInfo, slug: str, outcomes: Sequence[Outcome], words: Wording
) -> Table | None:
    """Over all problems, each variant's mean rank and the full method's verdicts against it."""
    (lacking, parts), labels = ablated_parts(full), labels_of(outcomes)
    if len(means_of(outcomes, list(lacking))) < 2:
        return None
    places, (counted, is_sure) = rank_cells(outcomes, lacking), countable(outcomes)
    rows: list[list[Cell]] = []
    for (name, lacked), place in zip(lacking.items(), places, strict=True):
        counts: list[Cell] = [""] * 4
        if name != full.name:
            found = tally(counted, full.name, name)
            counts = [*found, len(means_of(counted, [full.name, name])) - sum(found)]
        rows.append([labels[name], *_has(parts, lacked, words), place, *counts])
    totals = ["report.mean_rank", *(SURE_TALLIES if is_sure else TALLIES), "report.too_few"]
    if not any(row[-1] for row in rows):
        totals, rows = totals[:-1], [row[:-1] for row in rows]
    note = words("variants.variants_note_surely" if is_sure else "variants.variants_note")
    return Table(
        f"variants-{slug}",
        words("variants.variants", method=full.label),
        headed(words, "variants.variant")
        + named(map(words.improvement, parts))
        + headed(words, *totals),
        rows,
        words.join([note, words("variants.ablation_note")]),
    )


def _has(parts: list[str], lacked: list[str], words: Wording) -> list[str]:
    return [words("variants.no" if part in lacked else "variants.yes") for part in parts]


def ablation(
    full: MethodInfo, slug: str, outcomes: Sequence[Outcome], words: Wording
) -> Table | None:
    """An improved optimizer beside each variant that lacks some of its improvements."""
    lacking, parts = ablated_parts(full)
    outcomes = [outcome for outcome in outcomes if full.name in outcome.labels]
    rows: list[list[Cell]] = []
    for outcome in outcomes:
        samples = outcome.samples(outcome.metric)
        present = [name for name in lacking if name in samples]
        means = embolden([Number.mean(samples[name]) for name in present], outcome.best)
        for name, mean in zip(present, means, strict=True):
            has = _has(parts, lacking[name], words)
            test: list[Cell] = ["", ""]
            if name != full.name:
                found = outcome.compare(name, full.name)
                test = [p_value(found.p_holm), found.verdict]
            rows.append([outcome.title, outcome.labels[name], *has, mean, *test])
    if not rows:
        return None
    tested = headed(words, "variants.mean_sd", "report.p_holm", "report.verdict")
    return Table(
        f"ablation-{slug}",
        words("variants.ablation", method=full.label, metrics=footnotes.tested_metrics(outcomes)),
        headed(words, "report.problem", "variants.variant")
        + named(map(words.improvement, parts))
        + tested,
        rows,
        words.join(
            [words("variants.ablation_note"), footnotes.verdicts(outcomes, words, full.label)]
        ),
        label_columns=2,
    )
