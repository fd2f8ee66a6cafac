"""How the study was done: a methods paragraph for a paper, with numbered references."""

from collections.abc import Iterator

from mhbench.report.analysis import Analysis
from mhbench.report.names import inline
from mhbench.report.wording import Wording

SOURCES = {
    "wilcoxon": "Wilcoxon, F. (1945). Individual comparisons by ranking methods. "
    "Biometrics Bulletin 1(6), 80–83.",
    "holm": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6(2), 65–70.",
    "nadeau": "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. "
    "Machine Learning 52, 239–281.",
    "demsar": "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. "
    "Journal of Machine Learning Research 7, 1–30.",
    "kudela": "Kudela, J. (2022). A critical problem in benchmarking and analysis of evolutionary "
    "computation methods. Nature Machine Intelligence 4, 1238–1245.",
}


class Account:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._study = analysis, analysis.options
        self._words = Wording("account", self._study.lang)
        self._tables = Wording("tables", self._study.lang)
        self.references: list[str] = []
        parts = [*self._design(), *self._searches(), *self._tests()]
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
        noun = self._tables(self._analysis.noun)
        where = problems if len(problems) <= 12 else words("many", count=len(problems), noun=noun)
        yield words("compared", methods=methods, problems=where, runs=self._study.runs)
        for split in ("random", "ordered", "fixed"):
            if outcomes := [o for o in self._analysis.wholes if o.problem.split == split]:
                shares = {
                    f"{(o.scores.test_rows / len(o.problem.data or ())).mean():.0%}"
                    for o in outcomes
                }
                share = "–".join(dict.fromkeys([min(shares), max(shares)]))
                yield words(f"split_{split}", problems=[o.title for o in outcomes], share=share)
        for outcome in self._analysis.wholes:
            if (data := outcome.problem.data) is not None and data.schema.lags:
                lags, horizon = data.schema.lags, data.schema.horizon
                yield words("series", problem=outcome.title, lags=lags, horizon=horizon)
                if "changes" in outcome.scores and outcome.scores.changes.any():
                    yield words("changes")
        if any(problem.shifted_as for problem in results.problems):
            yield words("shifted", source=self._cite(SOURCES["kudela"]))
        if self._analysis.noun == "datasets":
            yield words("prepared", scaling=words(self._study.scaling))

    def _searches(self) -> Iterator[str]:
        words, methods = self._words, self._analysis.results.methods
        budgets = {m.budget: None for m in methods if m.role in ("search", "random")}
        if not budgets:
            return
        if self._analysis.noun == "datasets":
            yield words("fitness", fitness=words(self._study.fitness))
        yield words("budget" if len(budgets) == 1 else "budgets", budget=list(map(str, budgets)))
        if self._study.target_fitness is not None:
            yield words("target", fitness=self._study.target_fitness)
        if outside := [m.label for m in methods if m.role in ("gradient", "reference")]:
            yield words("outside", methods=outside)

    def _tests(self) -> Iterator[str]:
        words, compared = self._words, [o for o in self._analysis.outcomes if o.pairs]
        if compared:
            yield words(
                "tested",
                metrics=list(dict.fromkeys(inline(outcome.label) for outcome in compared)),
                test=self._tables(self._study.wilcoxon),
                wilcoxon=self._cite(SOURCES["wilcoxon"]),
                holm=self._cite(SOURCES["holm"]),
                alpha=f"{self._study.alpha:g}",
            )
        if any(outcome.test_ratio is not None for outcome in compared):
            yield words("corrected", source=self._cite(SOURCES["nadeau"]))
        if self._analysis.ranking:
            posthoc = words(f"posthoc_{self._study.posthoc}")
            yield words("ranked", posthoc=posthoc, source=self._cite(SOURCES["demsar"]))
