"""The summary of a study of datasets."""

from collections.abc import Iterator

from mhbench.headers import name_and_unit, spaced
from mhbench.models import MODELS
from mhbench.report.analysis.datasets import DatasetAnalysis, DatasetOutcome
from mhbench.report.analysis.explained import Explained
from mhbench.report.parts.section import paragraph
from mhbench.report.parts.shown import MANUSCRIPT
from mhbench.report.sections import ranking, summary, variants
from mhbench.report.sections.accuracy import findings, sizes
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.verdicts import challenge
from mhbench.report.sections.data.sentences import bundled
from mhbench.report.sections.explanation import sentences as explanation
from mhbench.report.sections.summary import Summary
from mhbench.words import Wording

MOST_TARGETS = 3


def summary_of(analysis: DatasetAnalysis, words: Wording) -> Summary:
    described, methods = analysis.described, analysis.results.methods
    claims = list(_across(analysis, words) if analysis.ranking else _of_each(analysis, words))
    tuned = {m.model: m.model_label for m in analysis.searches if m.model in MODELS}
    optimizers = summary.optimizers(analysis)
    opening = [words("summary.compares", count=len(methods), task=_task(analysis, words))]
    if len(described) == 1:
        opening.append(_size(described[0], words))
    if optimizers and tuned:
        models, searches = (summary.in_full(each, words) for each in (tuned, optimizers))
        opening.append(words("summary.tuned_by", models=models, optimizers=searches))
    learners = [each for m in methods for each in (m.decomposition, m.reduction, m.model)]
    named = summary.terms([*learners[:3], *optimizers, *learners], words)
    tasks = dict.fromkeys(words(f"summary.keyword_{_kind(each)}") for each in described)
    subject = _targets(described[0], words)[:1] if len(described) == 1 else []
    schemas = [each.data.schema for each in described]
    effort = summary.effort(analysis, words), footnotes.unmoved(methods, words)
    return Summary(
        title=_title(analysis, tuned, words),
        abstract=[*opening, *effort, *(own[0] for own in claims)],
        keywords=[*subject, *tasks, *named][: summary.MOST_KEYWORDS],
        conclusions=[paragraph(*own, shown=MANUSCRIPT) for own in claims],
        availability=list(_availability(described, words)),
        names=[
            *(each.name for each in described),
            *(name for schema in schemas for name in (*schema.inputs, *schema.targets)),
        ],
    )


def _availability(outcomes: list[DatasetOutcome], words: Wording) -> Iterator[str]:
    public = list(filter(None, map(bundled, outcomes)))
    yield words("summary.public" if len(public) == len(outcomes) else "summary.own_data")
    if len(outcomes) == 1 and public:
        yield words("summary.credit", credit=public[0].credit, licence=public[0].licence)


def _kind(outcome: DatasetOutcome) -> str:
    return "forecast" if outcome.data.schema.lags else outcome.problem.kind


def _targets(outcome: DatasetOutcome, words: Wording) -> list[str]:
    if len(names := outcome.data.schema.targets) > MOST_TARGETS:
        return [words("summary.many_targets", count=len(names))]
    return [spaced(name_and_unit(name)[0]) for name in names]


def _task(analysis: DatasetAnalysis, words: Wording) -> str:
    first, *others = analysis.described
    if others:
        return words("summary.on_datasets", count=1 + len(others))
    return words(f"summary.task_{_kind(first)}", targets=_targets(first, words))


def _title(analysis: DatasetAnalysis, tuned: dict[str, str], words: Wording) -> str:
    methods, task = analysis.results.methods, _task(analysis, words)
    if len(methods) == 1:
        return words("summary.title_alone", method=methods[0].label, task=task)
    if len(tuned) == 1 and len(summary.optimizers(analysis)) > 1:
        return words("summary.title_tuning", model=next(iter(tuned.values())), task=task)
    return words("summary.title", count=len(methods), task=task)


def _size(outcome: DatasetOutcome, words: Wording) -> str:
    data, schema = outcome.data, outcome.data.schema
    if not data.history:
        return words("summary.table_size", rows=len(data), inputs=len(schema.inputs))
    most = max(each.data.schema.horizon for each in outcome.results.datasets)
    key = "summary.series_size" if most > 1 else "summary.series_size_one"
    return words(key, rows=len(data.history.steps), steps=most)


def _of_each(analysis: DatasetAnalysis, words: Wording) -> Iterator[list[str]]:
    """Claims on one subject each, of which the first is for the abstract too."""
    for outcome in analysis.described:
        verdict = findings.verdict(outcome, words, short=True)
        given = footnotes.conditional(outcome, words)
        yield [
            words.join([given, verdict, sizes.against_plain(outcome, words)]),
            findings.fit(outcome, words),
        ]
        searches = outcome.having("search")
        for base in outcome.having("random"):
            rivals = [m for m in searches if outcome.baseline(m, "random") is base]
            if not all(outcome.compare(each.name, base.name).too_few for each in rivals):
                control = words("summary.control", base=base.label)
                yield [words.join([control, challenge(outcome, base, rivals, words, span="")])]
        for said in variants.findings.ablations(outcome, words, span=""):
            yield [said]
        if (found := Explained.of(outcome)) and (leading := explanation.leading(found, words)):
            yield [leading, explanation.directions(found, words)]


def _across(analysis: DatasetAnalysis, words: Wording) -> Iterator[list[str]]:
    assert analysis.ranking
    yield [ranking.findings.verdicts(analysis.ranking, words, with_sizes=False)]
    said = ranking.findings.against_random(analysis, words)
    for each in filter(None, [said, *variants.findings.ablations_across(analysis, words)]):
        yield [each]
