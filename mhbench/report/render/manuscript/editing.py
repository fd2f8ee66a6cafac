"""What a manuscript says otherwise than the page: names in running text, and no note twice."""

import re
from collections import Counter
from dataclasses import replace

from mhbench.headers import Renaming, name_and_unit, spaced
from mhbench.report.parts.cells import width
from mhbench.report.parts.report import Report
from mhbench.report.parts.table import Table
from mhbench.words import Wording

LONG = 70
"""A shorter sentence may be repeated, so that each caption can be read alone."""


def sentences(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=。)|(?<=[\w)%]\.) (?=[A-Z])", text) if each]


class Editor:
    def __init__(self, report: Report) -> None:
        self._words, self._said = Wording(report.lang), ""
        stems = {name: name_and_unit(name)[0] for name in report.names}
        counts = Counter(stems.values())
        # What tells two names apart is no unit.
        bare = {name: stem if counts[stem] == 1 else name for name, stem in stems.items()}
        self._in_prose = Renaming({k: spaced(v) for k, v in bare.items()} | dict(report.renamed))
        self._in_tables = Renaming({k: spaced(k) for k in stems} | dict(report.renamed))
        # Where there is one dataset, no sentence needs to begin by naming it.
        openers = (
            self._words(f"report.opener_{kind}", problem=self._words(f"data.this_{name}"))
            for kind in ("on", "for")
            for name in ("dataset", "series")
        )
        self._openers = re.compile(f"(?:{'|'.join(openers)})((?:[a-z]+ )?)")

    def prose(self, text: str) -> str:
        text = self._openers.sub(lambda found: found[1].capitalize(), self._in_prose(text))
        self._said += text
        return text

    def note(self, text: str) -> str:
        """Without the long sentences that stand earlier in the manuscript."""
        first, *others = sentences(text) or [""]
        return self.prose(self._words.join([first, *filter(self._is_kept, others)]))

    def table(self, table: Table) -> Table:
        kept = list(filter(self._is_kept, sentences(table.note)))
        rename = self._in_tables
        edited = replace(
            table,
            title=self.prose(table.title),
            columns=[column._replace(head=rename(column.head)) for column in table.columns],
            rows=[[rename(c) if isinstance(c, str) else c for c in row] for row in table.rows],
            note=self.prose(self._words.join(kept)),
        )
        return min(edited, edited.stacked(), key=lambda each: len(each.pieces()))

    def _is_kept(self, sentence: str) -> bool:
        return width(sentence) < LONG or self._in_prose(sentence) not in self._said
