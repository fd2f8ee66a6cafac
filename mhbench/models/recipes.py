"""From a method as the user types it, such as `ssa-kelm` or `woa+tent+refine`, to a learner."""

import re
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from mhbench.data.dataset import Dataset
from mhbench.errors import UserError, unknown
from mhbench.models.elm import ElmSpace
from mhbench.models.gradient import Gradient
from mhbench.models.kelm import KernelSpace
from mhbench.models.learner import Learner, Role, Space
from mhbench.models.persistence import Persistence
from mhbench.models.references import REFERENCES
from mhbench.models.search import Refined, Tuned, Untuned
from mhbench.optimizers import RandomSearch, registry
from mhbench.optimizers.parameters import checked
from mhbench.options import ModelOptions

SPACES: dict[str, type[Space]] = {"elm": ElmSpace, "kelm": KernelSpace}
UNSEARCHED: dict[str, Any] = {"gradient": Gradient(), **REFERENCES, "persistence": Persistence()}
CITATIONS = {
    "elm": "Huang, G.-B., Zhu, Q.-Y. and Siew, C.-K. (2006). Extreme learning machine: theory and "
    "applications. Neurocomputing 70, 489–501.",
    "kelm": "Huang, G.-B., Zhou, H., Ding, X. and Zhang, R. (2012). Extreme learning machine for "
    "regression and multiclass classification. IEEE Transactions on Systems, Man, and Cybernetics, "
    "Part B 42(2), 513–529.",
}

_MODEL = re.compile(r"-(k?elm)(?=\+|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Recipe:
    """A learner with the settings that it reads, and how to describe it."""

    learner: Learner
    settings: dict[str, Any]
    label: str
    role: Role
    model: str
    parameters: dict[str, Any] = field(default_factory=dict)
    citations: tuple[str, ...] = ()
    search: registry.Resolved | None = None

    @property
    def options(self) -> ModelOptions:
        """Every other option is at its default, so that it cannot reach the result unnoticed."""
        return ModelOptions(**self.settings)

    @property
    def is_quick(self) -> bool:
        """Whether a fit is little more than one least-squares solve."""
        return self.role == "untuned" or self.model in ("linear", "persistence")

    def check(self, data: Dataset) -> None:
        """Refuse data that the method does not suit."""
        self.memory(data, len(data))  # which refuses too many weights
        if self.model == "persistence" and not data.schema.lags:
            raise UserError("'persistence' repeats a series' latest value: add --lags.")
        if self.role == "gradient" and self.settings["activation"] == "hardlim":
            raise UserError("hardlim has no gradient to follow; choose another --activation.")
        if self.settings.get("fitness") == "loo" and data.steps is not None:
            raise UserError(
                f"{data.name} is split in time order, where leave-one-out would fit on the "
                "future. Use --fitness cv or holdout."
            )

    def memory(self, data: Dataset, rows: int) -> int:
        """The bytes needed to train on this many of the dataset's rows."""
        features = sum(len(column.levels) or 1 for column in data.schema.columns)
        space = SPACES.get(self.model)
        return 8 * 8 * len(data) * features + (
            space.memory(rows, features, self.options) if space else 0
        )


def names() -> dict[str, str]:
    """The methods that need no optimizer, each with a line about it."""
    plain = {"elm": "One random ELM, with no search.", "kelm": "The kernel ELM, with no search."}
    return plain | {name: registry.summary(type(learner)) for name, learner in UNSEARCHED.items()}


def resolve(spec: Any, options: ModelOptions, parameters: dict[str, Any] | None = None) -> Recipe:
    """`parameters` are the optimizer's or the learner's own; `model` among them picks the model."""
    parameters = dict(parameters or {})
    name = spec.strip().lower() if isinstance(spec, str) else ""
    if name in UNSEARCHED:
        return unsearched(name, options, parameters)
    if name in SPACES:
        for key in parameters:
            raise unknown(f"parameter of {name}", key, SPACES[name].settings)
        settings = _settings(options, "fitness", *SPACES[name].settings)
        cited = (CITATIONS[name],)
        return Recipe(Untuned(SPACES[name]), settings, name.upper(), "untuned", name, {}, cited)
    spec, model, refined = _taken_apart(spec, str(parameters.pop("model", "elm")).lower())
    recipe = _searched(spec, model, options, parameters)
    return _refined(recipe) if refined else recipe


def without(spec: str, improvements: tuple[str, ...]) -> str:
    """The same method, less these improvements."""
    return re.sub(rf"\+\s*({'|'.join(improvements)})\b", "", spec, flags=re.IGNORECASE)


def search_role(search: registry.Resolved) -> Role:
    return "random" if type(search.optimizer) is RandomSearch else "search"


def _taken_apart(spec: Any, model: str) -> tuple[Any, str, bool]:
    if not isinstance(spec, str):
        return spec, model, False
    if named := _MODEL.search(spec):
        model = named[1].lower()
    plain = _MODEL.sub("", spec)
    optimizer = without(plain, ("refine",))
    base = optimizer.partition("+")[0].strip().lower()
    if base in names():
        raise UserError(
            f"'{base}' has no optimizer, so '{spec}' has no meaning; try random+refine."
        )
    if re.fullmatch(r"[\w-]+", base) and base not in registry.names():
        raise unknown("method", base, [*registry.names(), *names()])
    return optimizer, model, optimizer != plain


def _searched(spec: Any, model: str, options: ModelOptions, parameters: dict[str, Any]) -> Recipe:
    if model not in SPACES:
        raise unknown("model", model, SPACES)
    space, search = SPACES[model], registry.resolve(spec, parameters, options.population)
    odd = model == "elm" and options.activation in ("tanh", "sine")
    if odd and "opposition" in search.improvements:
        raise UserError(
            f"With {options.activation} the opposite ELM predicts the same, so +opposition can "
            "have no effect. Leave it out, or use sigmoid."
        )
    settings = _settings(options, "fitness", "target_fitness", *space.settings)
    settings["budget"] = options.budget or space.budget
    label = search.label + f"-{model.upper()}"
    cited = (*search.citations, CITATIONS[model])
    learner, role = Tuned(space, search.optimizer), search_role(search)
    return Recipe(learner, settings, label, role, model, search.parameters, cited, search)


def _refined(recipe: Recipe) -> Recipe:
    if recipe.model != "elm":
        raise UserError("+refine follows the gradients of an ELM's weights; a kernel ELM has none.")
    return replace(
        recipe,
        learner=Refined(recipe.learner),
        label=f"{recipe.label}+refine (average)",
        role="gradient",
        citations=(*recipe.citations, *Gradient.citations),
    )


def unsearched(name: str, options: ModelOptions, parameters: dict[str, Any]) -> Recipe:
    if name not in UNSEARCHED:
        raise unknown("model", name, UNSEARCHED)
    learner = replace(UNSEARCHED[name], **checked(type(UNSEARCHED[name]), parameters))
    settings = _settings(options, *learner.settings)
    if name == "persistence":
        settings["changes"] = "yes"
    role: Role = "gradient" if name == "gradient" else "reference"
    return Recipe(learner, settings, learner.label, role, name, asdict(learner), learner.citations)


def _settings(options: ModelOptions, *keys: str) -> dict[str, Any]:
    return {key: getattr(options, key) for key in (*keys, "scaling", "changes")}
