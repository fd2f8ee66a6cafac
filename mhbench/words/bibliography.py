"""The publications that a report cites, from sources.bib."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mhbench.words.message import listed

GBT = {"article": "[J]. {}, ", "inproceedings": "[C]//{}. ", "book": "[M]. {}, "}
GBT |= {"techreport": "[R]. {}, "}
"""What stands between a title and its year, by the kind of source."""


@dataclass(frozen=True)
class Source:
    kind: str
    """As BibTeX has it, such as `article`."""
    fields: dict[str, str]
    """As plain text."""

    def __str__(self) -> str:
        """As an entry of a list of references, without its DOI."""
        fields = self.fields
        if "note" in fields:
            return fields["note"]
        place = self._place
        for name, form in ("volume", " {}"), ("number", "({})"), ("pages", ", {}"):
            if name in fields:
                place += form.format(fields[name])
        return f"{self.opening} {place}."

    @property
    def opening(self) -> str:
        """Its authors, year and title."""
        names = self.fields["author"].split(" and ")
        authors = f"{names[0]} et al." if "others" in names else listed(names, "en")
        return f"{authors} ({self.fields['year']}). {self.fields['title']}."

    def text(self, lang: str) -> str:
        """With its DOI, and in Chinese by GB/T 7714—2015."""
        doi = self.fields.get("doi")
        if lang != "zh" or "note" in self.fields:
            return f"{self} https://doi.org/{doi}" if doi else str(self)
        fields, names = self.fields, self.fields["author"].split(" and ")
        authors = [re.sub(r"[,.\s]+(?:-(?=\w\.))?", " ", name).strip().upper() for name in names]
        if "others" in names or len(names) > 3:
            authors = [*(name for name in authors[:3] if name != "OTHERS"), "et al"]
        place = ": ".join(filter(None, [fields.get("address"), self._place]))
        volume = fields.get("volume", "") + (f"({fields['number']})" if "number" in fields else "")
        when = ", ".join(filter(None, [fields["year"], volume if self.kind == "article" else ""]))
        when = when.replace("–", "-")
        pages = ": " + fields["pages"].replace("–", "-") if "pages" in fields else ""
        form = GBT.get(self.kind, "[Z]. {}, ").format(place)
        return f"{', '.join(authors)}. {fields['title']}{form}{when}{pages}." + (
            f" DOI:{doi}." if doi else ""
        )

    @property
    def _place(self) -> str:
        keys = "journal", "booktitle", "publisher", "institution"
        return next(self.fields[key] for key in keys if key in self.fields)


def source(cited: str) -> Source:
    """By its key. Any other text, such as a user's own citation, is kept whole as a note."""
    # Studies of format 3 and before hold a source's text.
    alike = (each for each in _known().values() if cited.startswith(each.opening))
    return _known().get(cited) or next(alike, Source("misc", {"note": cited}))


@cache
def _known() -> dict[str, Source]:
    from pybtex.database import parse_file
    from pybtex.richtext import Text

    found = {}
    entries = parse_file(
        Path(__file__).with_name("sources.bib"), "bibtex", encoding="utf-8"
    ).entries
    for key, entry in entries.items():
        fields = {"author": " and ".join(map(str, entry.persons["author"])), **entry.fields}
        texts = {k: v if k == "doi" else str(Text.from_latex(v)) for k, v in fields.items()}
        found[key] = Source(entry.type, texts)
    return found
