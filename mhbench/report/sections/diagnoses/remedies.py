"""What to change for a diagnosis: only settings that a method reads, and that are not in force."""

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.outcome import Outcome
from mhbench.study.results import MethodInfo

GENERATIONS = 10
"""A budget of fewer populations than this is hardly a search."""

_SIMPLER = "fitness_cv", "hidden_auto", "ridge_auto", "ridge_up", "clip_on"
FOR = {
    "overfit": _SIMPLER,
    "worse": (*_SIMPLER, "budget_down"),
    "drift": ("lags", *_SIMPLER),
    "lapse": ("changes", *_SIMPLER),
    "unskilled": ("changes", *_SIMPLER),
    "constant": ("ridge_down", "bound_down", "activation", "kernel", "clip_off"),
    "identical": ("budget_up",),
    "flat": ("budget_up",),
}
"""Each diagnosis's remedies, by their names among the words."""


def remedies(diagnosis: str, outcome: Outcome, *methods: MethodInfo) -> tuple[str, ...]:
    """Those that apply to every one of these methods."""
    applying = [_applying(outcome, method) for method in methods]
    return tuple(name for name in FOR.get(diagnosis, ()) if all(each[name] for each in applying))


def _applying(outcome: Outcome, method: MethodInfo) -> dict[str, bool]:
    reads = method.parameters | method.options
    schema = outcome.data.schema if isinstance(outcome, DatasetOutcome) else None

    def differs(setting: str, value: object) -> bool:
        return reads.get(setting, value) != value

    searches = reads.get("budget") is not None
    starved = searches and reads["budget"] < GENERATIONS * reads.get("population_size", 1)
    # `auto` may have chosen changes already, which runs.csv records.
    chose_changes = "changes" in outcome.scores and outcome.samples("changes")[method.name].all()
    return {
        "lags": schema is not None and not schema.lags and not schema.classes,
        "changes": differs("changes", "yes") and not chose_changes,
        "fitness_cv": searches and reads.get("fitness") in ("train", "holdout"),
        "hidden_auto": differs("hidden", "auto"),
        "ridge_auto": differs("ridge", "auto"),
        "ridge_up": reads.get("ridge") == "auto",
        "ridge_down": differs("ridge", 0),
        "bound_down": "bound" in reads,
        "activation": "activation" in reads,
        "kernel": "kernel" in reads,
        "clip_on": reads.get("clip") == "none",
        "clip_off": differs("clip", "none"),
        "budget_down": searches and not starved,
        "budget_up": starved,
    }
