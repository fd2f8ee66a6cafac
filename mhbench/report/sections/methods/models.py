"""The manuscript's equations of the models, in the forms that this study used."""

from collections.abc import Iterator, Sequence

from mhbench.data.preparation import leaves_range
from mhbench.models import MODELS
from mhbench.models.deep.kinds import DEEP, SOURCES
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.study import Analysis
from mhbench.report.parts.section import Theory
from mhbench.report.parts.shown import Part
from mhbench.report.sections.methods.theory import named
from mhbench.study.results import DatasetInfo, MethodInfo
from mhbench.words import Wording, has


def parts(analysis: Analysis[Outcome], words: Wording) -> Iterator[Part | None]:
    methods, datasets = analysis.results.methods, analysis.results.datasets
    yield from _of_deep_networks([m for m in methods if m.model in DEEP], datasets)
    for name in dict.fromkeys(m.model for m in methods if m.model in MODELS.keys() - DEEP.keys()):
        alike = [method for method in methods if method.model == name]
        yield Theory(
            _keys(name, alike, datasets), alike[0].sources.get("model", MODELS[name].citations)
        )
    own = [method for method in methods if method.model and method.model not in MODELS]
    yield named({m.model_label: m.sources.get("model", ()) for m in own}, "methods.own_models")
    framed = [d for d in datasets if d.data.schema.is_framed and not d.data.schema.classes]
    if framed and any(not method.naive for method in methods):
        yield Theory(["theory.framing"], ending=words.join(_framing(analysis, framed, words)))


def _keys(name: str, alike: list[MethodInfo], datasets: Sequence[DatasetInfo]) -> list[str]:
    kinds, for_classes = {each.kind for each in datasets}, f"theory.{name}_classes"
    applies = {
        f"theory.{name}": True,
        "theory.refine": any("refine" in method.refinements for method in alike),
        "theory.gradient_average": any(m.parameters.get("networks", 1) > 1 for m in alike),
        "theory.seasonal_change": name == "seasonal" and any(map(_trends, datasets)),
    }
    keys = [key for key in applies if applies[key]]
    # Such a model takes another form when it is tuned on classes.
    if has(for_classes) and "classification" in kinds and any(m.budget for m in alike):
        is_only_form = "regression" not in kinds and all(m.budget for m in alike)
        return [for_classes] if is_only_form else [*keys, for_classes]
    return keys


def _trends(problem: DatasetInfo) -> bool:
    schema, history = problem.data.schema, problem.data.history
    if not history or schema.classes:
        return False
    pasts = filter(None, (each.history for each in problem.splitter.trainings(problem.data)))
    return any(leaves_range(own) for past in pasts for own in past.values.T[schema.target_places])


def _of_deep_networks(
    methods: Sequence[MethodInfo], datasets: Sequence[DatasetInfo]
) -> Iterator[Theory]:
    """Each part once, however many networks have it."""
    names = {method.model for method in methods}
    used = {part for name in names for part in DEEP[name].explained_parts()}
    last_parts = {name.split("-")[-1] for name in names}
    schemas, kinds = [each.data.schema for each in datasets], {each.kind for each in datasets}
    has_further = [bool(each.lags and (each.is_framed or each.known)) for each in schemas]
    before = {
        "theory.plain_output": not all(has_further),
        "theory.further_inputs": any(has_further),
    }
    after = {
        "cnn": {
            "theory.cnn_alone": "cnn" in names,
            "theory.cnn_first": any(name.startswith("cnn-") for name in names),
        },
        "lstm": {"theory.last_state": "lstm" in last_parts},
        "gru": {"theory.last_state": "gru" in last_parts},
        "bilstm": {"theory.last_states": "bilstm" in last_parts},
        "deep": {
            "theory.loss_regression": "regression" in kinds,
            "theory.loss_classification": "classification" in kinds,
            "theory.deep_searched": any(method.budget for method in methods),
        },
    }
    for part in (part for part in SOURCES if part in used):
        applies = (before if part == "deep" else {}) | {f"theory.{part}": True}
        applies |= after.get(part, {})
        yield Theory([key for key in applies if applies[key]], SOURCES[part])


def _framing(
    analysis: Analysis[Outcome], framed: Sequence[DatasetInfo], words: Wording
) -> Iterator[str]:
    """The other inputs, and where the base forecast came from."""
    schemas, runs = [each.data.schema for each in framed], analysis.results.runs
    chosen = runs.reindex(columns=["periods", "from_latest"]).dropna(subset="periods")
    is_dated = any(each.data.times is not None for each in framed)
    applies = {
        "methods.input_drivers": any({*each.inputs} - {*each.targets} for each in schemas),
        "methods.input_step": any(each.every_step for each in schemas),
        "methods.input_phase": is_dated and any(chosen.periods.astype(str) != "1"),
    }
    if others := [words(key) for key in applies if applies[key]]:
        yield words("methods.other_inputs", inputs=others)
    yield words("methods.not_fed_back")
    if any(chosen.from_latest != 1):
        yield words("methods.smoothed_base")
