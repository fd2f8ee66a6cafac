"""What the manuscript says, section by section. Its findings are those of the page."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from mhbench.data.catalogue import catalogue
from mhbench.models import MODELS
from mhbench.report import series
from mhbench.report.analysis import Analysis, Outcome
from mhbench.report.explained import Explained
from mhbench.report.figures import Drawn
from mhbench.report.methods_text import MOST_NAMED, MethodsText
from mhbench.report.page import Contents
from mhbench.report.paper.document import Document
from mhbench.report.tables import footnotes
from mhbench.report.tables.scores import shown_metrics
from mhbench.report.wording import Wording
from mhbench.study.results import MethodInfo
from mhbench.words import has

IN_FULL = 3
"""Of more problems than this, each gets only its test table and its findings."""
MOST_ROWS = 70
"""A longer table is left to the folder."""
VERDICT_COLUMNS = (0, 1, 3, 4, 9, 10, 11), (0, 1, 3, 8, 9, 10)
"""Of a Wilcoxon table with a second level, and without."""


def write(analysis: Analysis, contents: Contents, figures: Sequence[Drawn]) -> Document:
    writer = _Writer(analysis, contents, figures)
    writer.data()
    writer.methods()
    writer.results()
    writer.scope()
    return writer.paper


class _Writer:
    def __init__(self, analysis: Analysis, contents: Contents, figures: Sequence[Drawn]) -> None:
        self.analysis, self.contents, self.every = analysis, contents, analysis.results.methods
        self.words = words = Wording("paper", analysis.options.lang)
        self.tables = {table.slug: table for table in contents.every_table}
        self.figures = {figure.stem: figure for figure in figures if figure.has_image}
        self.firsts = [each for each in analysis.wholes if not each.problem.is_later_horizon]
        self.is_full = len(self.firsts) <= IN_FULL
        many = Wording("methods", words.lang)(
            "many", count=len(self.firsts), noun=words.tables(analysis.noun)
        )
        problems = list(map(series.title, self.firsts)) if self.is_full else many
        key, count = "title" if len(self.every) > 1 else "title_alone", len(self.every)
        title = words(key, count=count, method=self.every[0].label, problems=problems)
        self.paper = Document(words, title, contents.key)
        self.text = MethodsText(analysis, self.paper.cite)

    def table(self, slug: str, sentence: str, **values: object) -> str:
        """The sentence that cites a table, if there is such a table."""
        table = self.tables.get(slug)
        if not table or len(table.rows) > MOST_ROWS:
            return ""
        return self.words(sentence, table=self.paper.show(table), **values)

    def figure(self, stem: str, sentence: str, **values: object) -> str:
        figure = self.figures.get(stem)
        return self.words(sentence, figure=self.paper.show(figure), **values) if figure else ""

    def data(self) -> None:
        paper, words = self.paper, self.words
        if self.analysis.noun == "functions":
            paper.heading(1, words("functions"))
            shifted = sum(bool(each.problem.shifted_as) for each in self.firsts)
            paper.say(
                [
                    self.table("functions", "of_functions", count=len(self.firsts)),
                    words("of_shifted", count=shifted) if shifted else "",
                ]
            )
            return
        paper.heading(1, words("data"))
        for outcome in self.firsts if self.is_full else ():
            paper.say([*self._dataset(outcome), *self._description(outcome)])
        paper.say(["" if self.is_full else self.table("datasets", "datasets"), *self.text.data()])

    def _dataset(self, outcome: Outcome) -> list[str]:
        words, data, title = self.words, outcome.problem.data, series.title(outcome)
        assert data
        schema, history = data.schema, data.history
        inputs = [name for name in schema.inputs if name not in schema.targets]
        is_few = len(inputs) <= MOST_NAMED
        if history:
            times: Any = (
                [] if history.times is None else history.times[[0, -1]].astype("datetime64[D]")
            )
            dates = words("dates", first=times[0], last=times[1]) if len(times) else ""
            said = [words("series", problem=title, rows=len(history.steps), dates=dates)]
        else:
            named = words("named", names=inputs) if is_few else ""
            said = [
                words("dataset", problem=title, rows=len(data), inputs=len(inputs), named=named)
            ]
        if schema.classes:
            said.append(words("classes", name=schema.targets[0], count=len(schema.classes)))
        else:
            said.append(words("targets", names=list(schema.targets)))
        if history and inputs:
            said.append(
                words("drivers" if is_few else "many_drivers", names=inputs, count=len(inputs))
            )
        credits = (entry.credit for entry in catalogue().values())
        noted = " ".join(note.en for note in data.notes if note.key == "data.credit")
        return said + [
            words("source", credit=c) for c in dict.fromkeys(credits) if f": {c}. " in noted
        ]

    def _description(self, outcome: Outcome) -> list[str]:
        slug = outcome.slug
        said = [self.table(f"statistics-{slug}", "statistics")]
        if drawn := self.figure(f"{slug}_series", "series_figure"):
            said += [drawn, self.figure(f"{slug}_autocorrelation", "autocorrelation")]
        else:
            said.append(
                self.figure(
                    f"{slug}_distributions", "distributions" if said[0] else "distributions_alone"
                )
            )
        if screened := self.tables.get(f"screening-{slug}"):
            said.append(self.table(screened.slug, "screening", factor=screened.rows[0][0]))
        return said

    def methods(self) -> None:
        paper, words, text = self.paper, self.words, self.text
        paper.heading(1, words("methods"))
        paper.heading(2, words("models"))
        self._models()
        paper.heading(2, words("decomposition"))
        for name in dict.fromkeys(m.decomposition for m in self.every if m.decomposition):
            paper.explain(
                [name],
                next(m.sources["decomposition"] for m in self.every if m.decomposition == name),
            )
        paper.heading(2, words("optimizers"))
        self._optimizers()
        paper.heading(2, words("settings"))
        tunes = any(method.model and method.budget for method in self.every)
        paper.say([*text.design(cited=False), words("naming") if tunes else "", *text.models()])
        version = self.analysis.results.versions["mhbench"]
        paper.say(
            [
                *text.searches(),
                self.table("settings", "parameters"),
                words("software", version=version),
            ]
        )
        paper.heading(2, words("metrics"))
        self._metrics()
        paper.heading(2, words("tests"))
        paper.say(list(text.tests()))
        paper.say(list(text.extras(with_shap=self.is_full)))

    def _models(self) -> None:
        kinds = {outcome.problem.kind for outcome in self.firsts}
        for name in dict.fromkeys(m.model for m in self.every if m.model in MODELS):
            alike = [method for method in self.every if method.model == name]
            keys = [name] + ["refine"] * any("refine" in method.refinements for method in alike)
            if (
                has(f"theory.{name}_classes")
                and "classification" in kinds
                and any(m.budget for m in alike)
            ):
                keys = keys * ("regression" in kinds or not all(m.budget for m in alike)) + [
                    f"{name}_classes"
                ]
            self.paper.explain(keys, alike[0].sources.get("model", MODELS[name].citations))
        self._own([m for m in self.every if m.model and m.model not in MODELS], "model")
        if "classification" in kinds:
            self.paper.explain(["classes"])

    def _optimizers(self) -> None:
        searches = [method for method in self.every if method.optimizer]
        for name in dict.fromkeys(m.optimizer for m in searches if has(f"theory.{m.optimizer}")):
            self.paper.explain(
                [name], next(m.sources["optimizer"] for m in searches if m.optimizer == name)
            )
        self._own([m for m in searches if not has(f"theory.{m.optimizer}")], "optimizer")
        if added := list(dict.fromkeys(name for m in searches for name in m.improvements)):
            self.paper.say([self.words("naming_plus")])
            self.paper.explain(added)

    def _own(self, methods: list[MethodInfo], part: str) -> None:
        """Name the models or optimizers that are not ours to describe."""
        labels = {getattr(m, f"{part}_label"): m.sources.get(part, ()) for m in methods}
        names = [
            self.words.join([label, self.paper.cite(*cited)]) for label, cited in labels.items()
        ]
        self.paper.say([self.words("own_models", names=names) if names else ""])

    def _metrics(self) -> None:
        keys: list[str] = []
        for outcome in sorted(self.analysis.outcomes, key=lambda each: each.column is None):
            if outcome.problem.data is None:
                keys.append(outcome.metric)
            else:
                scored = outcome.scores.dropna(axis="columns", how="all")
                keys += [
                    outcome.problem.kind,
                    *shown_metrics(outcome),
                    *["picp"] * ("test_picp" in scored),
                ]
        self.paper.explain([key for key in dict.fromkeys(keys) if has(f"theory.{key}")])

    def results(self) -> None:
        paper, words, analysis = self.paper, self.words, self.analysis
        paper.heading(1, words("results"))
        if analysis.noun == "functions" or len(self.firsts) > 1:
            self._overall()
        outcomes = [each for each in analysis.highlighted if not each.problem.is_later_horizon]
        for outcome in outcomes if analysis.noun == "datasets" else ():
            level = 2 + (len(outcomes) > 1)
            if len(outcomes) > 1:
                paper.heading(2, series.title(outcome))
            self._dataset_results(outcome, level)
        if analysis.noun == "datasets" and len(self.firsts) == 1:
            paper.say([*self.contents.overall, *self._ablations()])

    def _overall(self) -> None:
        paper, words, analysis = self.paper, self.words, self.analysis
        paper.heading(2, words("overall"))
        alone = f"finals-{analysis.outcomes[0].slug}"
        finals = self.table(alone, "finals") or (self.is_full and self.table("finals", "finals"))
        paper.say([finals or self.table("overview", "overview")])
        for outcome in analysis.highlighted if analysis.noun == "functions" else ():
            paper.say(self.contents.findings[outcome.title])
        ranking = analysis.ranking
        diagram = f"{ranking.slug}_critical-difference" if ranking else ""
        paper.say(
            [
                self.table("ranks", "ranks"),
                self.figure(diagram, "diagram"),
                *self.contents.overall[:1],
            ]
        )
        paper.say(
            [
                *self.contents.overall[1:],
                self.table("centre-bias", "centre_bias"),
                *self._ablations(),
            ]
        )
        if analysis.noun == "functions":
            paper.heading(2, words("convergence_heading"))
            shown = analysis.ranked[:: max(len(analysis.ranked) // IN_FULL, 1)][: IN_FULL + 1]
            drawn = {o.title: self.figures.get(f"{o.slug}_convergence") for o in shown}
            named = {
                title: replace(
                    each, caption=words("named_caption", name=title, caption=each.caption)
                )
                for title, each in drawn.items()
                if each
            }
            figures = list(map(paper.show, named.values()))
            paper.say(
                [words("convergences", figures=figures, problems=list(named)) if named else ""]
            )

    def _ablations(self) -> list[str]:
        return [
            self.table(slug, "ablation") for slug in self.tables if slug.startswith("ablation-")
        ]

    def _dataset_results(self, outcome: Outcome, level: int) -> None:
        paper, words, slug = self.paper, self.words, outcome.slug
        first, *rest = self.contents.findings[outcome.title]
        if not self.is_full:
            paper.say([self.table(f"test-{slug}", "test"), first])
            return
        paper.heading(level, words("accuracy"))
        paper.say(
            [
                self.table(f"test-{slug}", "test"),
                self.figure(f"{slug}_box", "box"),
                first,
                self._verdicts(outcome),
            ]
        )
        for finding in rest:
            paper.say([finding])
        is_series = bool(outcome.problem.data and outcome.problem.data.schema.lags)
        names = ("overlay", "changes") if is_series else ("scatter",)
        said = [self.figure(f"{slug}_{name}", name) for name in (*names, "confusion", "roc")]
        paper.say(
            [
                *said,
                self.table(f"classes-{slug}", "per_class"),
                self.table(f"sweep-{slug}", "sweep"),
            ]
        )
        kinds = dict.fromkeys(method.decomposition for method in series.decomposed(outcome))
        drawn = [
            self.figure(f"{slug}_{k}", "component_figure", name=words(f"name_{k}")) for k in kinds
        ]
        paper.say([*drawn, self.table(f"components-{slug}", "components")])

        paper.heading(level, words("horizons_heading"))
        if cited := self.table(f"horizons-{slug}", "horizons"):
            later = [
                self.contents.findings[each.title][0]
                for each in self.analysis.outcomes
                if each.problem.is_later_horizon
                and (each.problem.first_horizon, each.target)
                == (outcome.problem.name, outcome.target)
            ]
            paper.say([cited, self.figure(f"{slug}_horizons", "horizons_figure"), *later])

        tuned = list(self.text.tuned(outcome)) if outcome.target is None else []
        paper.heading(
            level, words("search" if f"tuned-{slug}" in self.tables else "convergence_heading")
        )
        converged = self.figure(f"{slug}_convergence", "convergence", problem=outcome.title)
        paper.say(
            [
                converged,
                self.table(f"tuned-{slug}", "tuned"),
                *tuned,
                self.table(f"selected-{slug}", "selected"),
            ]
        )

        paper.heading(level, words("uncertainty"))
        if cited := self.table(f"intervals-{slug}", "intervals"):
            coverage = f"{100 * outcome.samples('test_picp')[outcome.reference].mean():.1f}"
            nominal, label = (
                f"{100 * (outcome.results.study.interval or 0):g}",
                outcome.labels[outcome.reference],
            )
            paper.say(
                [
                    cited,
                    words("coverage", level=nominal, method=label, coverage=coverage),
                    self.figure(f"{slug}_band", "band"),
                ]
            )

        paper.heading(level, words("inputs"))
        if (found := Explained.of(outcome)) and found.sizes.iloc[0] > 0:
            ranked = list(found.sizes[found.sizes > 0].index[:3])
            ranked = list(takewhile(lambda i: not found.whole.tied[i], ranked))
            top = [found.data.schema.inputs[i] for i in ranked]
            said = [
                words("shap", method=found.label, what=found.what(words), inputs=top)
                if top
                else "",
                found.caveat(words),
            ]
            said.append(
                self.figure(f"{slug}_beeswarm", "beeswarm")
                or self.table(f"shap-{slug}", "shap_table")
            )
            paper.say([*said, self.figure(f"{slug}_partial", "partial")])
        paper.drop_headings(level)

    def _verdicts(self, outcome: Outcome) -> str:
        if not (table := self.tables.get(f"wilcoxon-{outcome.slug}")):
            return ""
        note = self.words.tables("gain_limits", level=footnotes.confidence(outcome.options))
        shown = replace(table.take(VERDICT_COLUMNS[not outcome.second_level]), note=note)
        return self.words(
            "wilcoxon", table=self.paper.show(shown), reference=outcome.labels[outcome.reference]
        )

    def scope(self) -> None:
        outcomes = self.analysis.outcomes
        splitters = [each.problem.splitter for each in outcomes if each.problem.splitter]
        compared = any(each.pairs for each in outcomes)
        applies = {
            "rows": compared and splitters,
            "ties": compared,
            "shared": any(each.test == "rows" and each.folds == 1 for each in splitters),
            "sweep": splitters and any(method.swept for method in self.every),
            "shap": self.is_full and any(map(Explained.of, outcomes)),
            "data": splitters and compared,
            "functions": not splitters,
        }
        self.paper.heading(1, self.words("scope"))
        self.paper.say([self.words(f"limit_{name}") for name, holds in applies.items() if holds])
