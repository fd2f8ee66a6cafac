"""Compare metaheuristics fairly at tuning Extreme Learning Machines."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that the command line and the workers start quickly.
_HOMES = {
    "ELMClassifier": "models.estimators",
    "ELMRegressor": "models.estimators",
    "GradientELMRegressor": "models.estimators",
    "KernelELMClassifier": "models.estimators",
    "KernelELMRegressor": "models.estimators",
    "Optimizer": "task",
    "Task": "task",
    "UserError": "errors",
    "compare": "api.studies",
    "fit": "api.fitting",
    "minimize": "task",
    "predict": "api.predicting",
    "run": "api.studies",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mhbench' has no attribute {name!r}")
    return getattr(import_module(f"mhbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
