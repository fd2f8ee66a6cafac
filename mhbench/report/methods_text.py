"""How the study was done: a methods paragraph for a paper, with numbered references."""

from collections.abc import Iterator, Sequence
from string import Template

import pandas as pd

from mhbench.models import selection
from mhbench.report.analysis import Analysis, Outcome
from mhbench.report.comparison import second_levels
from mhbench.report.names import inline
from mhbench.report.tables import footnotes
from mhbench.report.tuned import Parameter, criteria, short
from mhbench.report.wording import Wording
from mhbench.study.results import MethodInfo

SOURCES = {
    "wilcoxon": "Wilcoxon, F. (1945). Individual comparisons by ranking methods. "
    "Biometrics Bulletin 1(6), 80–83.",
    "holm": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6(2), 65–70.",
    "nadeau": "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. "
    "Machine Learning 52, 239–281.",
    "diebold": "Diebold, F. X. and Mariano, R. S. (1995). Comparing predictive accuracy. "
    "Journal of Business & Economic Statistics 13(3), 253–263.",
    "newey": "Newey, W. K. and West, K. D. (1987). A simple, positive semi-definite, "
    "heteroskedasticity and autocorrelation consistent covariance matrix. "
    "Econometrica 55(3), 703–708.",
    "harvey": "Harvey, D., Leybourne, S. and Newbold, P. (1997). Testing the equality of "
    "prediction mean squared errors. International Journal of Forecasting 13(2), 281–291.",
    "kunsch": "Künsch, H. R. (1989). The jackknife and the bootstrap for general stationary "
    "observations. The Annals of Statistics 17(3), 1217–1241.",
    "demsar": "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. "
    "Journal of Machine Learning Research 7, 1–30.",
    "kudela": "Kudela, J. (2022). A critical problem in benchmarking and analysis of evolutionary "
    "computation methods. Nature Machine Intelligence 4, 1238–1245.",
}
SECOND_LEVELS = {
    "resampled": ["nadeau"],
    "diebold": ["diebold", "newey", "harvey"],
    "paired": [],
    "jackknife": ["kunsch"],
}
"""The sources of each test behind a double sign."""


def _span(values: Sequence[float], form: str = ".0f") -> str:
    return "–".join(dict.fromkeys(f"{end:{form}}" for end in (min(values), max(values))))


class MethodsText:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._study = analysis, analysis.options
        self._words = Wording("methods", self._study.lang)
        self.references: list[str] = []
        parts = [*self._design(), *self._data(), *self._searches(), *self._tests()]
        self.paragraph = self._words.join(parts)

    def _cite(self, *sources: str) -> str:
        self.references += [
            source for source in dict.fromkeys(sources) if source not in self.references
        ]
        numbers = sorted({self.references.index(source) + 1 for source in sources})
        return f"[{', '.join(map(str, numbers))}]" if numbers else ""

    def _design(self) -> Iterator[str]:
        words, results = self._words, self._analysis.results
        space = "" if words.lang == "zh" else " "
        methods = [f"{m.label}{space}{self._cite(*m.citations)}".strip() for m in results.methods]
        problems = [problem.name for problem in results.problems]
        noun = words.tables(self._analysis.noun)
        where = problems if len(problems) <= 12 else words("many", count=len(problems), noun=noun)
        yield words("compared", methods=methods, problems=where, runs=self._study.runs)
        if any(problem.shifted_as for problem in results.problems):
            yield words("shifted", source=self._cite(SOURCES["kudela"]))

    def _data(self) -> Iterator[str]:
        words = self._words
        splits: dict[tuple[str, int], dict[str, float]] = {}
        details = []
        for outcome in self._analysis.wholes:
            data, splitter = outcome.problem.data, outcome.problem.splitter
            if data is None or splitter is None:
                return
            # The folds of one repeat together make up the test period.
            share = 100 * outcome.scores.test_rows.mean() * splitter.folds / len(data)
            splits.setdefault((splitter.name, splitter.folds), {})[outcome.title] = share
            if group := data.schema.group:
                kept = "grouped_folds" if splitter.name == "fixed" else "grouped"
                details.append(words(kept, problem=outcome.title, group=group))
            if lags := data.schema.lags:
                horizon = data.schema.horizon
                details.append(words("series", problem=outcome.title, lags=lags, horizon=horizon))
                details.append(self._changes(outcome))
                details.append(footnotes.conditional(outcome, words.tables))
        for (name, folds), shares in splits.items():
            span, repeats = f"{_span(list(shares.values()))}%", self._study.runs // folds
            yield words(
                f"split_{name}", problems=list(shares), share=span, folds=folds, repeats=repeats
            )
        yield from dict.fromkeys(details)
        yield words("prepared", scaling=words.each(*self._settings("scaling")))
        weighted = [
            method.label
            for method in self._analysis.results.methods
            if method.options.get("class_weight") == "balanced" and not method.naive
        ]
        if classes := [o for o in self._analysis.wholes if o.problem.kind == "classification"]:
            yield words("balanced", methods=weighted) if weighted else ""
            yield words("probabilities") if "test_auc" in classes[0].scores else ""

    def _changes(self, outcome: Outcome) -> str:
        """Persistence is computed as a change of zero, and models nothing."""
        models = [
            method.name
            for method in outcome.methods
            if not method.naive and not method.decomposition
        ]
        changed = outcome.scores.changes[outcome.scores.method.isin(models)]
        return self._words("changes" if changed.all() else "some_changes") if changed.any() else ""

    def _searches(self) -> Iterator[str]:
        words, results = self._words, self._analysis.results
        yield from self._described("description")
        yield from self._described("decomposition_description")
        if any(method.decomposition for method in results.methods):
            yield words("causal")
        searches = [method for method in results.methods if method.role in ("search", "random")]
        if not searches:
            return
        if self._analysis.noun == "datasets":
            for model in dict.fromkeys(method.model for method in searches):
                yield from self._tuned([method for method in searches if method.model == model])
            yield from self._fitness(searches)
        budgets = list(dict.fromkeys(str(method.budget) for method in searches))
        yield words("budget" if len(budgets) == 1 else "budgets", budget=budgets)
        if self._study.target_fitness is not None:
            yield words("target", fitness=self._study.target_fitness)
        if outside := [m.label for m in results.methods if m.role in ("gradient", "reference")]:
            yield words("outside", methods=outside)

    def _described(self, field: str) -> Iterator[str]:
        results = self._analysis.results
        texts = {m.name: getattr(m, field).get(self._words.lang) for m in results.methods}
        for text in dict.fromkeys(filter(None, texts.values())):
            alike = [m for m in results.methods if texts[m.name] == text]
            runs = results.runs[results.runs.method.isin([m.name for m in alike])]
            if len(runs):
                yield self._filled(Template(text), alike, runs)

    def _tuned(self, methods: list[MethodInfo]) -> Iterator[str]:
        """One model's ranges, and on a few datasets the values that its first method chose."""
        words, lead = self._words, min(methods, key=lambda method: bool(method.decomposition))
        runs = {
            o.title: o.tunings[lead.name] for o in self._analysis.wholes if lead.name in o.tunings
        }
        covered = list(Parameter.all_of([run for each in runs.values() for run in each]))
        if not any(each.values for each in covered):
            return
        spans = dict.fromkeys(words("within", name=p.name, range=p.span(words)) for p in covered)
        yield words("ranges", model=lead.model_label, ranges=list(spans))
        for title, tunings in runs.items() if len(runs) <= 3 else ():
            alone = [p for p in Parameter.all_of(tunings) if p.values and not p.part]
            values = [f"{each.name} = {short(each.typical)}" for each in alone]
            key = "medians" if all(each.is_number for each in alone) else "typicals"
            yield words(key, method=lead.label, problem=title, values=values) if values else ""

    def _fitness(self, searches: list[MethodInfo]) -> Iterator[str]:
        words = self._words
        kinds = criteria(self._analysis.wholes, words)
        if len(kinds) == 1:
            yield words("fitness", fitness=next(iter(kinds)))
        elif kinds:
            parts = [words("for", fitness=kind, methods=who) for kind, who in kinds.items()]
            yield words("fitnesses", fitnesses=words("semicolon").join(parts))
        if selecting := [m.label for m in searches if selection.NAME in m.refinements]:
            yield words("selected", methods=selecting)

    def _filled(self, text: Template, methods: list[MethodInfo], runs: pd.DataFrame) -> str:
        """A model's own sentence, with the span of what its runs chose, or else its settings."""
        values = {}
        for key in text.get_identifiers():
            own = runs.filter(regex=rf"^{key}(\[|$)")  # each component has its column
            chosen = pd.to_numeric(pd.Series(own.to_numpy().ravel()), errors="coerce").dropna()
            given = self._settings(key, methods)
            values[key] = (
                _span(chosen.tolist(), ".4g") if len(chosen) else self._words.listed(given)
            )
        return text.safe_substitute(values)

    def _settings(self, key: str, methods: Sequence[MethodInfo] = ()) -> list[str]:
        """The values of a setting in use: a method may have its own, and a sweep has several."""
        among = methods or self._analysis.results.methods
        values = [m.parameters[key] for m in among if key in m.parameters]
        values = values or [getattr(self._study, key, "")]
        return list(dict.fromkeys(f"{v:g}" if isinstance(v, float) else str(v) for v in values))

    def _tests(self) -> Iterator[str]:
        words, compared = self._words, [o for o in self._analysis.outcomes if o.pairs]
        if compared:
            yield words(
                "tested",
                metrics=list(dict.fromkeys(inline(outcome.label) for outcome in compared)),
                test=words.tables(self._study.wilcoxon),
                wilcoxon=self._cite(SOURCES["wilcoxon"]),
                holm=self._cite(SOURCES["holm"]),
                alpha=f"{self._study.alpha:g}",
            )
        for test in second_levels(compared):
            sources = (SOURCES[name] for name in SECOND_LEVELS[test])
            yield words(f"second_{test}", source=self._cite(*sources))
        if ranking := self._analysis.ranking:
            reference = ranking.labels[ranking.reference]
            posthoc = words(f"posthoc_{self._study.posthoc}", reference=reference)
            yield words("ranked", posthoc=posthoc, source=self._cite(SOURCES["demsar"]))
