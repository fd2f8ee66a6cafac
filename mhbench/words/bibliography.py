"""The publications that a report cites, from sources.bib."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mhbench.words.message import listed


@dataclass(frozen=True)
class Source:
    kind: str
    """As BibTeX has it, such as `article`."""
    fields: dict[str, str]
    """As plain text."""

    def __str__(self) -> str:
        """As an entry of a list of references."""
        fields = self.fields
        if "note" in fields:
            return fields["note"]
        names = fields["author"].split(" and ")
        authors = f"{names[0]} et al." if "others" in names else listed(names, "en")
        place = fields.get("journal") or fields.get("booktitle") or fields["publisher"]
        for name, form in ("volume", " {}"), ("number", "({})"), ("pages", ", {}"):
            if name in fields:
                place += form.format(fields[name])
        return f"{authors} ({fields['year']}). {fields['title']}. {place}."


def source(cited: str) -> Source:
    """By its key. Any other text, such as a user's own citation, is kept whole as a note."""
    return _known().get(cited) or Source("misc", {"note": cited})


@cache
def _known() -> dict[str, Source]:
    """Also by their text, which is what studies of format 3 and before hold."""
    from pybtex.database import parse_file
    from pybtex.richtext import Text

    found = {}
    entries = parse_file(
        Path(__file__).with_name("sources.bib"), "bibtex", encoding="utf-8"
    ).entries
    for key, entry in entries.items():
        fields = {"author": " and ".join(map(str, entry.persons["author"])), **entry.fields}
        found[key] = Source(entry.type, {k: str(Text.from_latex(v)) for k, v in fields.items()})
    return found | {str(each): each for each in found.values()}
