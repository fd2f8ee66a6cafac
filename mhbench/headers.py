"""A column's name and its unit, which a header holds together."""

import re
from collections.abc import Mapping

_UNIT = re.compile(r"(.*\S)\s*(?:\(([^()]+)\)|（([^（）]+)）|\[([^\[\]]+)\])")
_SUFFIX = re.compile(
    r"(.*[^\W\d_]{3}(?<!yyy)(?<!date))_(mm|cm|km|mg|kg|[kMG]Pa|kN|[kM]Wh?|k?Hz|(?<=mass_)g|(?<=weight_)g)"
)
_JOINED = re.compile(r"[^\W_]+(?:_[^\W_]+)*(?:_[^\W\d_]{2,})+(?:_[^\W\d_]\b)?")


def name_and_unit(header: str) -> tuple[str, str]:
    """The unit is empty if there is none.

    >>> name_and_unit("强度（MPa）"), name_and_unit("depth_mm"), name_and_unit("load (2)")
    (('强度', 'MPa'), ('depth', 'mm'), ('load (2)', ''))
    """
    if not (found := _UNIT.fullmatch(header) or _SUFFIX.fullmatch(header)):
        return header, ""
    unit = found[found.lastindex or 0].strip()
    return (header, "") if unit.isdigit() else (found[1], unit)


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def spaced(name: str) -> str:
    """With spaces for the underscores that join words.

    >>> spaced("fly_ash"), spaced("body_mass_g"), spaced("x_1")
    ('fly ash', 'body mass (g)', 'x_1')
    """
    if found := _SUFFIX.fullmatch(name):
        name = with_unit(*found.groups())
    return _JOINED.sub(lambda found: found[0].replace("_", " "), name)


def shown(name: str, labels: Mapping[str, str] | None) -> str:
    """A column may be named without its unit, which it keeps unless its label has another."""
    stem, unit = name_and_unit(name)
    if not (label := (labels or {}).get(name) or (labels or {}).get(stem)):
        return name
    return label if name_and_unit(label)[1] else with_unit(label, unit)


class Renaming:
    """It replaces whole names in a text, the longest first."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = {old: new for old, new in names.items() if old != new}
        longest = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
        self._pattern = re.compile(f"(?<![A-Za-z0-9_])(?:{longest or '(?!)'})(?![A-Za-z0-9_])")

    def __call__(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._names[found[0]], text)
