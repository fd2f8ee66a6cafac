"""What a decomposition adds."""

from mhbench.report.analysis.datasets import DatasetAnalysis
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.sections.common.verdicts import by_verdict
from mhbench.words import Wording


def decompositions(outcome: Outcome, words: Wording) -> str:
    said = []
    for method in outcome.methods:
        if (plain := method.undecomposed) in outcome.labels:
            said += by_verdict(outcome, method.name, [str(plain)], words)
    return words.join([words("forecasts.ask_decomposition"), *said]) if said else ""


def advice(analysis: DatasetAnalysis, words: Wording) -> str:
    alone = [m.label for m in analysis.results.methods if m.decomposition and not m.undecomposed]
    return words("forecasts.add_plain", methods=alone) if alone else ""


def component_name(name: str, words: Wording) -> str:
    """As shown, for a name such as `mode 2`."""
    kind, _, number = name.partition(" ")
    return words(f"forecasts.part_{kind}", number=number) if name else ""
