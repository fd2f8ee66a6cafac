"""The settings of methods. The models' are gathered from their fields."""

from typing import Annotated, Any, get_type_hints

from pydantic import Field, create_model

from mhbench.models import DEFAULT, MODELS
from mhbench.models.base import settings_of
from mhbench.models.decomposition import DECOMPOSITIONS
from mhbench.models.reduction import REDUCTIONS
from mhbench.options import LARGEST_BUDGET, Levels, Options, Several

PerDimension = Annotated[str, Field(pattern=r"^[1-9][0-9]{0,7}[Dd]$")]


class SearchOptions(Options):
    """What is searched, and for how long."""

    model: Any = DEFAULT
    """The model that optimizers tune unless a method names its own: a name, or FILE.py:name."""
    budget: Annotated[int, Field(ge=1, le=LARGEST_BUDGET)] | PerDimension | None = None
    """Evaluations per run. Default: 3000, or the model's own. On test functions, 10000D means so
    many for each dimension."""
    target_fitness: float | None = None
    """Stop a search once its fitness is this low: the validation RMSE in the target's units, the
    error rate, or a function's value."""
    interval: Levels = ()
    """Add conformal prediction intervals at this level, such as 0.9, or at several."""
    population: Annotated[int, Field(ge=2, le=10_000)] | None = None
    """Every optimizer's population size. Default: 30, or for models other than the ELM and the
    kernel ELM the square root of a small budget."""


_DECLARED = {
    name: (get_type_hints(kind, include_extras=True)[name], each)
    for kind in (*MODELS.values(), *DECOMPOSITIONS.values(), *REDUCTIONS.values())
    for name, each in settings_of(kind).items()
}
SWEEPS = (*(name for name, (_, each) in _DECLARED.items() if each.metadata["sweep"]), "population")


def _options(name: str, about: str, base: Any, **fields: Any) -> Any:
    return create_model(name, __base__=base, __doc__=about, __module__=__name__, **fields)


def _one(hint: Any, declared: Any) -> tuple[Any, Any]:
    return hint, Field(declared.default, description=declared.metadata["description"])


def _several(one: Any) -> tuple[Any, Any]:
    default = () if one.default is None else (one.default,)
    return Several[one.rebuild_annotation()], Field(default, description=one.description)  # type: ignore[misc]


_ONE = {key: _one(*declared) for key, declared in _DECLARED.items()}
MethodOptions: Any = _options("MethodOptions", "The models' settings.", SearchOptions, **_ONE)
"""Everything that training one method depends on, besides its data and seed."""
_SEVERAL = {key: _several(MethodOptions.model_fields[key]) for key in SWEEPS}
SweptOptions: Any = _options(
    "SweptOptions", "Several values are compared.", MethodOptions, **_SEVERAL
)
