"""Numbers, lists and sentences as a reader sees them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from math import floor, isfinite, isnan, log10

from mhbench.report import names
from mhbench.words import Listed, has, in_both, say

UNDEFINED = "n/a"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def decimals(size: float, digits: int) -> int | None:
    """The places that show this many digits of a number; None if it needs an exponent."""
    if not size or not isfinite(size):
        return 0
    power = floor(log10(abs(float(f"{size:.{digits}g}"))))
    return max(digits - 1 - power, 0) if -3 <= power < 6 else None


def numeral(value: float, digits: int = 4) -> str:
    if isnan(value):
        return UNDEFINED
    places = decimals(value, digits)
    return f"{value:.2e}" if places is None else f"{value:z.{places}f}"


def in_text(number: str) -> str:
    """As a journal prints it.

    >>> in_text("-1.50e-07"), in_text("1e+08")
    ('−1.50×10⁻⁷', '10⁸')
    """
    digits, has_power, power = number.partition("e")
    raised = str(int(power)).translate(SUPERSCRIPTS) if has_power else ""
    text = f"{digits}×10{raised}".removeprefix("1×") if has_power else digits
    return text.replace("-", "−").replace("inf", "∞")


@dataclass(frozen=True)
class Wording:
    """The sentences of one topic in one language."""

    topic: str
    lang: str

    def __call__(self, name: str, /, **values: object) -> str:
        """A sentence, with any floats rounded and any lists joined."""
        shown = {key: self._shown(value) for key, value in values.items()}
        return say(f"{self.topic}.{name}", self.lang, **shown)

    @property
    def tables(self) -> "Wording":
        """The tables' heads and notes, which sentences borrow."""
        return Wording("tables", self.lang)

    @property
    def of_functions(self) -> "Wording":
        """All that is said of test functions and design problems alone."""
        return Wording("functions", self.lang)

    def each(self, *names: str) -> list[str]:
        return [self(name) for name in names]

    def metric(self, column: str) -> str:
        return names.metric_label(column, self.lang)

    def join(self, sentences: Iterable[str]) -> str:
        return ("" if self.lang == "zh" else " ").join(filter(None, sentences))

    def listed(self, items: list[str]) -> str:
        return Listed(items, self.lang)

    def term(self, name: object) -> str:
        """A built-in label, parameter or value in this language; any other text as it is."""
        key = f"glossary.{name}"
        return in_both(key).get(self.lang, str(name)) if has(key) else str(name)

    def label(self, label: str) -> str:
        """A method's, with each built-in part of it in this language."""
        if self.lang == "en":
            return label
        parts = re.findall(
            r"ELM\+refine \(average\)|[\w ]+ \(average\)|\w+(?: [A-Za-z]+)*|.", label
        )
        return "".join(map(self.term, parts))

    def _shown(self, value: object) -> object:
        return in_text(numeral(value)) if isinstance(value, float) else value
