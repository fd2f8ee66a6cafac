"""How people write numbers, dates and missing values."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import islice
from math import isnan, nan

BLANK, MISSING, NUMBER, DATE, TEXT = range(5)
"""The kinds of cell."""

DAY = 86_400
DATE_ORDERS = ("dmy", "mdy", "ymd")
PLAIN = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
"""A number that can be read, and written again, as it stands."""

_MISSING = re.compile(
    r"[-–—?/\\.*]+|n[./]?a\.?|n\.?d\.?|[-+]?(nan|inf|infinity)|nat|null|none|missing|<na>"
    r"|#(n/a|div/0!|value!|ref!|name\?|num!|null!|spill!|calc!)|无|缺失|缺测",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(  # NO in capitals is a gas, and no identifier.
    r"(?i:(.*[ _.])?(id|idx)|unnamed: 0|#|index|row|(sample|serial)([ _]?(code )?number)?)"
    r"|.*[a-z]I[Dd]|(.*[ _.])?[Nn]o\.?|NO\.|.*(序|编|[试实]验|样[本品]|试[件样])号"
)
_MEASURE = re.compile(
    r"(?i:(spt|cpt|blows?|rebound|hardness|reynolds|froude|mach|nusselt|prandtl|atomic|mass|octane"
    r"|cetane|acid|iodine|curve)\b.*\bno\.?)"
)
"""These are measured, though their names end as an identifier's does."""
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\ufeff]")
_NUMBERS = {
    name: re.compile(
        rf"(?P<sign>[-+(]?) ?[$¥€£]? ?(?=[{mark}]?\d)"
        rf"(?P<whole>[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d*)(?:[{mark}](?P<fraction>\d*))?"
        r"(?:(?:[eE]|[dD](?=[-+]))(?P<power>[-+]?\d{1,3}))? ?(?P<percent>%?)(?P<end>[-)]?)",
        re.ASCII,
    )
    for name, mark, group in [("point", ".", ","), ("comma", ",", ".")]
}
_ENGLISH = "january february march april may june july august september october november december"
MONTHS = {word[:n]: i for i, word in enumerate(_ENGLISH.split(), 1) for n in (3, 4, None)}
_MONTH = "|".join(MONTHS)
_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
_SPACED = r" ?[-/.]? "
_CHINESE_CLOCK = re.compile(r"[时点](?:(\d\d)分(?:(\d\d)秒)?)?$")
_ZONE = r"(?P<zone>z|(?:utc|gmt)? ?(?:(?P<hours>[-+]\d\d?)(?::?(?P<minutes>\d\d))?)?)"
_ENDS_IN_ZONE = re.compile(rf":\d\d(?:\.\d+)? ?(?:[ap]m)? ?{_ZONE}$", re.IGNORECASE)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? | ?(星期|周).$")
# dateutil's and pandas' parsers take labels such as M1, T3 and 10-20 for dates, read Mar-21 as a
# day and no Chinese date at all, and swap day and month without a word when the order does not fit.
_DATES = [
    re.compile(rf"{day}(?:[ t,]+{_CLOCK} ?{_ZONE})?", re.ASCII)
    for day in (
        rf"(?P<y>\d{{4}})[-/.](?P<m>\d\d?|{_MONTH})(?:[-/.](?P<d>\d\d?))?",
        r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)",
        rf"(?P<y>\d{{4}}){_SPACED}(?P<m>\d\d?|{_MONTH}){_SPACED}(?P<d>\d\d?)\.?",
        rf"(?P<a>\d\d?){_SPACED}(?P<b>\d\d?){_SPACED}(?P<c>\d{{4}}|\d\d(?= \d\d?:))",
        r"(?P<y>\d{4}) ?年(?: ?(?P<m>\d\d?) ?月(?: ?(?P<d>\d\d?)[日号]?)?)?",
        r"(?=.*\d\d)(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](?P<c>\d{4}|\d\d?)",
        r"(?P<m>\d\d?)[-/](?P<y>\d{4})",
        rf"(?:(?P<d>\d\d?)[-/. ]*)?(?P<m>{_MONTH})[-/., ]*(?P<y>\d{{4}}|\d\d)",
        rf"(?P<m>{_MONTH})[-/. ]*(?P<d>\d\d?)[-/, ]+(?P<y>\d{{4}})",
        r"(?P<y>\d{4})[- ]?q(?P<quarter>[1-4])",
    )
]


def tidy(text: str) -> str:
    """Text without padding, line breaks or invisible characters."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def fold(text: str) -> str:
    """The form in which two spellings of a name are equal."""
    return re.sub(r"[\s_]+", "", _normalized(text))


def is_identifier(name: str) -> bool:
    """Whether a column's name says that it numbers the samples."""
    return bool(_IDENTIFIER.fullmatch(name)) and not _MEASURE.fullmatch(name.replace("_", " "))


def kind(word: str) -> int:
    """What a tidy word spells."""
    if not word:
        return BLANK
    if PLAIN.fullmatch(word):
        return NUMBER
    word = _normalized(word)
    if not word[:1].isalpha() and any(pattern.fullmatch(word) for pattern in _NUMBERS.values()):
        return NUMBER
    if _MISSING.fullmatch(word):
        return MISSING
    return DATE if _date_parts(word) else TEXT


def number(word: str, decimal: str) -> float:
    """A word's value with this decimal mark, or NaN."""
    if decimal == "point" and PLAIN.fullmatch(word):
        return float(word)
    found = _NUMBERS[decimal].fullmatch(_normalized(word))
    if not found or (found["sign"] == "(") != (found["end"] == ")"):
        return nan
    whole = re.sub(r"\D", "", found["whole"])
    # Moving the exponent, not dividing, makes 12.3% the very same float as 0.123.
    power = int(found["power"] or 0) - 2 * len(found["percent"])
    value = float(f"0{whole}.{found['fraction'] or 0}e{power}")
    return -value if found["sign"] == "-" or found["end"] else value


def decimal_mark(words: Iterable[str]) -> str | None:
    """The decimal mark of the words that can be read in only one way, if there are any."""
    marked = islice((word for word in words if "." in word or "," in word), 5000)
    votes = sum(isnan(number(word, "point")) - isnan(number(word, "comma")) for word in marked)
    return None if not votes else "comma" if votes > 0 else "point"


def date(word: str, order: str) -> float:
    """A word's seconds since 1970 on its own clock, or NaN. `order` is for one that is open."""
    if not (parts := _date_parts(_normalized(word))):
        return nan
    if "a" in parts:
        parts |= dict(zip(order, (parts["a"], parts["b"], parts["c"]), strict=True))
    month = parts.get("m") or str(3 * int(parts.get("quarter", 1)) - 2)
    year = int(parts["y"]) + (0 if len(parts["y"]) > 2 else 2000 if parts["y"] < "69" else 1900)
    try:
        day = datetime(year, MONTHS.get(month) or int(month), int(parts.get("d") or 1), tzinfo=UTC)
    except ValueError:
        return nan
    return day.timestamp() + _seconds(parts)


def offset(word: str) -> float:
    """The seconds by which a date's clock is ahead of UTC; NaN if it does not say."""
    found = _ENDS_IN_ZONE.search(word)
    if not (found and found["zone"]):
        return nan
    hours, minutes = found["hours"] or "0", found["minutes"] or "0"
    seconds = 3600 * abs(int(hours)) + 60 * int(minutes)
    return nan if seconds >= DAY else -seconds if hours[0] == "-" else seconds


def time_of_day(word: str) -> float:
    """The seconds since midnight of a word such as 14:30, or NaN."""
    word = word.replace(".", ":") if word.count(".") == 2 else word
    found = re.fullmatch(_CLOCK, _normalized(word))
    return _seconds(found.groupdict("")) if found else nan


def _normalized(text: str) -> str:
    """Lower case, with full-width digits, brackets and signs in their ASCII forms."""
    if not text.isascii():
        text = re.sub(r"[−–](?=[\d.,])", "-", unicodedata.normalize("NFKC", text))
    return text.casefold()


def _date_parts(word: str) -> dict[str, str]:
    word = _WEEKDAY.sub("", word.strip("'"))
    if word[0:1].isdigit() or word[:3] in MONTHS:
        word = _CHINESE_CLOCK.sub(lambda found: ":{}:{}".format(*found.groups("00")), word)
        word = re.sub(r"(?<=日)(?=\d)", " ", word)
        for pattern in _DATES:
            if found := pattern.fullmatch(word):
                return found.groupdict("")
    return {}


def _seconds(parts: dict[str, str]) -> float:
    hour, minute, second = (float(parts[name] or 0) for name in ("hour", "minute", "second"))
    hour = hour % 12 + 12 * (parts["half"] == "pm") if parts["half"] else hour
    return 3600 * hour + 60 * minute + second
