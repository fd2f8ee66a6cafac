"""A manuscript in the making, with the tables and figures that it may cite."""

from collections.abc import Sequence

from mhbench.report import series
from mhbench.report.analysis import Analysis
from mhbench.report.figures import Drawn
from mhbench.report.methods_text import MethodsText
from mhbench.report.page import Contents
from mhbench.report.paper.document import Document
from mhbench.report.wording import Wording

IN_FULL = 3
"""Of more problems than this, each gets only its test table and its findings."""
MOST_ROWS = 70
"""A longer table is left to the folder."""


class Draft:
    def __init__(self, analysis: Analysis, contents: Contents, figures: Sequence[Drawn]) -> None:
        self.analysis, self.contents, self.every = analysis, contents, analysis.results.methods
        self.words = words = Wording("paper", analysis.options.lang)
        self.tables = {table.slug: table for table in contents.every_table}
        self.figures = {figure.stem: figure for figure in figures if figure.has_image}
        self.firsts = analysis.firsts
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

    def each(self, start: str, sentence: str) -> list[str]:
        """The sentence for every table whose name starts so."""
        return [self.table(slug, sentence) for slug in self.tables if slug.startswith(start)]

    def figure(self, stem: str, sentence: str, **values: object) -> str:
        figure = self.figures.get(stem)
        return self.words(sentence, figure=self.paper.show(figure), **values) if figure else ""
