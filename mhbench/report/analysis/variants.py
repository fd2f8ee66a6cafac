"""The methods that a sweep or an ablation made from one."""

from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.ranking import means_of
from mhbench.report.analysis.study import Analysis
from mhbench.study.results import MethodInfo


def swept_families(analysis: Analysis[Outcome]) -> dict[str, list[MethodInfo]]:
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


def ablated_parts(full: MethodInfo) -> tuple[dict[str, list[str]], list[str]]:
    """What each variant lacks, and all that any lacks."""
    lacking = {full.name: [], **full.ablations}
    return lacking, list(dict.fromkeys(part for lacked in lacking.values() for part in lacked))
