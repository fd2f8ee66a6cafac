"""What the methods text says of datasets alone."""

from collections.abc import Iterator

from mhbench.models import MODELS
from mhbench.models.deep.kinds import DEEP
from mhbench.models.fitted.shapley import MOST_EXACT
from mhbench.report.analysis.datasets import DatasetAnalysis
from mhbench.report.analysis.explained import Explained
from mhbench.report.analysis.study import FEW
from mhbench.report.parts.section import Citation, Sentence
from mhbench.report.sections import data, networks, tuning
from mhbench.report.sections.accuracy.tables import shown_metrics
from mhbench.report.sections.methods import Particulars
from mhbench.study.results import MethodInfo
from mhbench.words import Message, Wording


def particulars(analysis: DatasetAnalysis, words: Wording) -> Particulars:
    schemas = [problem.data.schema for problem in analysis.results.datasets]
    read = {"changes"} if any(schema.lags for schema in schemas) else set()
    if any(schema.classes for schema in schemas):
        read.add("class_weight")
    return Particulars(
        metrics=list(_metrics(analysis)),
        data=list(data.sentences.protocol(analysis, words)),
        models=[*networks.sentences.methods_text(analysis, words), *_of_classes(analysis, words)],
        fitness=list(tuning.sentences.searched(analysis, words)),
        chosen=[
            sentence
            for outcome in analysis.per_problem[:FEW]
            for sentence in tuning.sentences.chosen(outcome, analysis, words)
        ],
        intervals=list(_intervals(analysis, words)),
        explanation=list(_explanation(analysis, words)),
        read=read,
    )


def _metrics(analysis: DatasetAnalysis) -> Iterator[str]:
    """The score of several targets together comes last, since it builds on the others."""
    for outcome in sorted(analysis.outcomes, key=lambda each: each.column is None):
        yield outcome.problem.kind
        yield from shown_metrics(outcome)
        if outcome.has("test_picp"):
            yield "picp"


def _of_classes(analysis: DatasetAnalysis, words: Wording) -> Iterator[str]:
    classes = [each for each in analysis.per_problem if each.data.schema.classes]
    if not classes:
        return
    balanced = (m for m in analysis.results.methods if m.options.get("class_weight") == "balanced")
    if weighted := [method.label for method in balanced if not method.naive]:
        yield words("methods.balanced", methods=weighted)
    scaled = [method.label for method in classes[0].methods if not _gives_probabilities(method)]

    def named(labels: list[str]) -> list[str] | str:
        return (
            words("methods.every_model") if 1 < len(labels) == len(classes[0].methods) else labels
        )

    # A tuned support vector machine is a classifier too.
    separating = [m.label for m in classes[0].methods if m.model == "svr" and m.budget]
    if signed := [label for label in scaled if label not in separating]:
        yield words("methods.signed", methods=named(signed))
    if "test_auc" in classes[0].scores and scaled:
        yield words("methods.probabilities", methods=named(scaled))


def _gives_probabilities(method: MethodInfo) -> bool:
    """Of a user's own model, that is not known."""
    is_own_kind = method.model in (*DEEP, "forest", "xgboost", "lightgbm") or method.naive
    return (
        is_own_kind
        or method.model not in MODELS
        or (method.model == "boosting" and bool(method.budget))
    )


def _intervals(analysis: DatasetAnalysis, words: Wording) -> Iterator[Sentence]:
    numeric = [each for each in analysis.described if not each.data.schema.classes]
    levels = [f"{100 * level:g}%" for level in analysis.options.interval]
    if not (levels and numeric):
        return
    yield Message("methods.intervals", levels=levels, source=Citation(["lei2018"]))
    # The runs of an earlier release have one width for all rows.
    vary = any("bounds" in record.arrays for record in numeric[0].records(numeric[0].reference, 1))
    if vary:
        yield words("methods.intervals_vary")
    if any(each.data.schema.every_step for each in numeric):
        yield words("methods.intervals_by_step")
    if any(each.splitter.ordered for each in numeric):
        if vary:
            yield Message("methods.intervals_adapt", source=Citation(["gibbs2021"]))
        yield words("methods.intervals_forward")
    yield Message("methods.intervals_unsure", source=Citation(["barber2021"]))


def _explanation(analysis: DatasetAnalysis, words: Wording) -> Iterator[Sentence]:
    explained = list(filter(None, map(Explained.of, analysis.outcomes)))
    if labels := list(dict.fromkeys(each.label for each in explained)):
        yield Message("methods.explained", method=labels, shap=Citation(["lundberg2017"]))
        exact = {len(each.data.schema.inputs) <= MOST_EXACT for each in explained}
        if len(exact) > 1 or any(each.outcome.selections for each in explained):
            yield words("methods.shap_either")
        else:
            yield words("methods.shap_exact" if True in exact else "methods.shap_sampled")
