"""From a method as the user gives it, such as `ssa-kelm` or `woa+tent+refine`, to a `Method`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from mhbench import usercode
from mhbench.errors import UserError, cannot_be, unknown
from mhbench.methods.method import Method
from mhbench.methods.options import MethodOptions
from mhbench.models import ALIASES, IMPROVEMENTS, MODELS, TUNED, selection
from mhbench.models.base import Model, settings_of
from mhbench.models.decomposition import DECOMPOSITIONS
from mhbench.models.estimator import Estimator, as_model
from mhbench.models.reduction import REDUCTIONS, Reduction
from mhbench.models.tunable import TunableModel
from mhbench.optimizers import Improved, parameters, registry
from mhbench.optimizers.published import Published, matlab
from mhbench.task import Optimizer
from mhbench.words import Setting

FUNCTION_BUDGET = 3000
EQUAL_FOR_ALL = ("budget", "target_fitness", "interval")
"""Settings that no single method may change, or the comparison would not be fair."""
WRITTEN = ("citation", "equations", "pseudocode")
"""What the manuscript takes from an optimizer's author, or from its method's table."""
RESERVED = ("use", "name", "label", *WRITTEN, *MethodOptions.model_fields)
"""The keys of a method's table that are not its optimizer's parameters."""

_PREFIXES: dict[str, Any] = DECOMPOSITIONS | REDUCTIONS
_PREFIX = re.compile(rf"\s*({'|'.join(_PREFIXES)})-", re.IGNORECASE)
_SUFFIX = re.compile(rf"-({'|'.join([*TUNED, *ALIASES])})(?=\s*\+|$)", re.IGNORECASE)


def parse(
    entry: Any, settings: dict[str, Any], on_functions: bool = False, seed: int = 0
) -> Method:
    """The method of a name, class, object or table, under a study's `MethodOptions`.

    >>> method = parse({"use": "SSA-kelm+tent", "scouts": 20}, {"kernel": "linear"})
    >>> str(method), method.label, method.budget, method.model.kernel
    ('SSA-kelm+tent', 'SSA+tent-KELM', 300, 'linear')
    """
    table = _table(entry)
    use, kinds = table["use"], {}
    # A file such as trend-woa.py has no prefix in its name.
    while isinstance(use, str) and (prefix := _PREFIX.match(use)) and not _is_file(use):
        kind = _PREFIXES[prefix[1].lower()]
        part = "reduction" if issubclass(kind, Reduction) else "decomposition"
        if on_functions or part in kinds:
            key = "modelling.prefix_on_function" if on_functions else "modelling.prefix_twice"
            raise UserError.of(key, about="methods", method=table["name"])
        use, kinds[part] = use[prefix.end() :], kind
    if not kinds:
        return _without_prefixes(table, settings, on_functions)
    parts = {part: _step(kind, settings, table, seed) for part, kind in kinds.items()}
    count = parts["decomposition"].usual_count if "decomposition" in parts else 1
    method = _without_prefixes(table | {"use": use}, settings, on_functions, count)
    stem = table["use"].removesuffix(use) + method.stem
    return replace(method, stem=stem, table=method.table | {"use": table["use"]}, **parts)


def _is_file(use: str) -> bool:
    return Path(_source(use).removesuffix(":")).is_file()


def _step(kind: Any, settings: dict[str, Any], table: dict[str, Any], seed: int) -> Any:
    """A decomposition or a reduction, with its settings."""
    options = MethodOptions.parse(settings | {k: table[k] for k in _settings(kind) & table.keys()})
    values = {key: getattr(options, key) for key in _settings(kind)}
    return kind(**values | ({"seed": seed} if "seed" in parameters.defaults(kind) else {}))


def optimizer_of(entry: Any) -> Optimizer:
    """With its improvements, for a search that has no model."""
    return parse(entry, {}, on_functions=True).optimizer


def _without_prefixes(
    table: dict[str, Any], settings: dict[str, Any], on_functions: bool, parts: int = 1
) -> Method:
    """`parts` is the number of searches that will share its budget."""
    options = MethodOptions.parse(settings)
    stem, head, suffix, additions = _taken_apart(table["use"])
    improvements = tuple(name for name in additions if name not in (*IMPROVEMENTS, selection.NAME))
    refinements = tuple(refine for name, refine in IMPROVEMENTS.items() if name in additions)
    if not isinstance(head, str):
        head = as_model(head)
    elif head in MODELS:
        head = MODELS[head]
    elif head not in registry.BUILT_IN:  # Plug-ins are slow to list.
        head = _found(head, "options.a_method", "methods", MODELS, registry.names())
    is_model = issubclass(_class_of(head), Model)
    if on_functions and (is_model or suffix or improvements != additions):
        raise UserError.of("modelling.model_on_function", about="methods", method=table["name"])
    if is_model and (additions or suffix):
        raise UserError.of("modelling.needs_optimizer", about="methods", method=table["name"])

    table |= {"model": suffix} if suffix else {}
    found, spec = None, stem if is_model else table.get("model") or options.model
    alias = spec.lower() if isinstance(spec, str) and spec.lower() in ALIASES else ""
    if not on_functions:
        found = head if is_model else _tunable(spec)
        table = _changed(found) | table
    own = parameters.defaults(_class_of(found)).keys() - _settings(found) if found else set()
    shared = {k: v for k, v in table.items() if k in MethodOptions.model_fields and k not in own}
    options = MethodOptions.parse(settings | shared)
    given = {key: value for key, value in table.items() if key in own or key not in RESERVED}
    model = None
    if found:
        mine = {key: given.pop(key) for key in list(given) if is_model or key in own}
        model = _made(found, {key: getattr(options, key) for key in _settings(found)} | mine)
    if is_model:
        return Method(stem, None, model, table=table, alias=alias, interval=options.interval)
    budget = options.budget or (model.budget if model else FUNCTION_BUDGET)
    if per_dimension := isinstance(budget, str):
        if not on_functions:
            raise cannot_be("budget", budget, "options.budget_on_data")
        budget = int(budget[:-1])
    if budget < parts:
        raise UserError.of(
            "modelling.budget_below_parts", about="budget", method=table["name"], count=parts
        )
    usual = None
    if model and not isinstance(head, Optimizer):
        usual = (
            model.population(budget) if parts == 1 else model.component_population(budget // parts)
        )
    optimizer = registry.create(head, given, options.population or usual)
    limits, selects = (budget, options.target_fitness), selection.NAME in additions
    pieces = optimizer, model, improvements, refinements
    return Method(
        stem,
        *pieces,
        *limits,
        table,
        per_dimension=per_dimension,
        selects=selects,
        alias=alias,
        interval=options.interval if model else (),
    )


def spec_of(given: Any) -> str:
    """A class or an object as a study file names it: a built-in's name, or FILE.py:name."""
    if isinstance(given, str):
        return given
    if isinstance(given, Improved):
        return "+".join([spec_of(given.base), *given.improvements])
    if isinstance(model := as_model(given), Estimator):
        return f"{model.label}.py:model"
    if isinstance(given, Published):
        return spec_of(registry.origin(given))
    kind = given if registry.is_function(given) else _class_of(given)
    built_in = [*registry.BUILT_IN.items(), *MODELS.items(), *TUNED.items()]
    return next((name for name, known in built_in if known is kind), usercode.spec_of(kind))


def typed(use: Any) -> str:
    """A method's name, also where it was given as a class or an object."""
    if isinstance(use, Improved):
        return "+".join([typed(use.base), *use.improvements])
    if isinstance(model := as_model(use), Estimator):
        return model.label
    return use if isinstance(use, str) else usercode.name_of(use)


def _table(entry: Any) -> dict[str, Any]:
    table = dict(entry) if isinstance(entry, dict) else {"use": entry}
    if "use" not in table:
        raise UserError.of("modelling.needs_use", about="methods", method=table)
    for key in EQUAL_FOR_ALL:
        if key in table:
            raise UserError.of("modelling.same_for_all", about=key, setting=Setting(key))
    if "name" in table:
        table["name"] = str(table["name"])
        table.setdefault("label", table["name"])
    return {"name": typed(table["use"])} | table


def _taken_apart(use: Any) -> tuple[str, Any, str, tuple[str, ...]]:
    """Its stem, its optimizer or lone model, any model after a dash, and its improvements."""
    if not isinstance(use, str):
        base = use.base if isinstance(use, Improved) else use
        return typed(base), base, "", () if base is use else tuple(use.improvements)
    source = _source(use)
    rest = use.strip().removeprefix(source)
    # The end of a model's own name, as in cnn-lstm, is no suffix.
    suffix = None if use.partition("+")[0].strip().lower() in MODELS else _SUFFIX.search(rest)
    rest = _SUFFIX.sub("", rest) if suffix else rest
    name, *additions = (part.strip() for part in rest.split("+"))
    head, dashed = source + name, suffix[0] if suffix else ""
    return head + dashed, head, dashed[1:].lower(), tuple(part.lower() for part in additions)


def _source(use: str) -> str:
    """The file or the library that a name starts with. It may hold a plus or a dash."""
    file = matlab.FILE.match(use.strip())
    return file[0] if file else "".join(use.strip().rpartition(":")[:2])


def _found(spec: Any, kind: str, setting: str, models: dict[str, Any], others: Any = ()) -> Any:
    """The model or the user's class that a text names. An optimizer's name stays as it is."""
    if not isinstance(spec, str):
        return as_model(spec)
    if usercode.names_code(spec):
        return as_model(usercode.load(spec))
    if (name := ALIASES.get(spec.lower(), spec.lower())) in models:
        return models[name]
    is_elsewhere = ":" in spec or matlab.FILE.fullmatch(spec)
    if others and (is_elsewhere or spec.lower() in map(str.lower, others)):
        return spec
    if spec.lower() in _PREFIXES:
        raise UserError.of("modelling.prefix_alone", about=setting, name=spec.lower())
    if others and (names := registry.elsewhere(spec)):
        raise UserError.of("searching.not_built_in", about=setting, name=spec, names=names)
    tuner, dash, model = spec.partition("-")
    if dash and tuner.lower() in map(str.lower, others):
        _tunable(model.partition("+")[0])
    raise unknown(kind, spec, [*others, *models, *ALIASES], about=setting)


def _tunable(spec: Any) -> Any:
    found = _found(spec, "options.a_model", "model", MODELS | TUNED)
    is_bare = isinstance(found, Estimator) and not found.given.ranges
    if is_bare or not issubclass(_class_of(found), TunableModel):
        raise UserError.of(
            "modelling.no_space", about="model", model=typed(spec), models=", ".join(TUNED)
        )
    return found


def _class_of(found: Any) -> Any:
    return found if isinstance(found, type) else type(found)


def _changed(model: Any) -> dict[str, Any]:
    """The settings and parameters in which an object differs from its class."""
    if isinstance(model, type):
        return {}
    usual = parameters.defaults(type(model))
    return {k: v for k, v in parameters.values(model).items() if v != parameters.plain(usual[k])}


def _settings(model: Any) -> set[str]:
    """The fields that the study's settings of the same name fill."""
    return settings_of(model).keys() & MethodOptions.model_fields


def _made(found: Any, values: dict[str, Any]) -> Any:
    kind = _class_of(found)
    try:
        values = parameters.checked(kind, values)
        model = kind(**values) if found is kind else replace(found, **values)
    except TypeError as error:
        raise UserError.of(
            "searching.cannot_be_made", name=kind.__name__, cause=usercode.describe(error)
        ) from error
    is_built_in = kind in (*MODELS.values(), *TUNED.values())
    return model if is_built_in else usercode.sendable(model, parameters.label(model))
