"""Every key that the code names is worded, in both languages, and no other is."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

import mhbench
from mhbench.optimizers.improvements.starts import STARTS
from mhbench.words import catalogue, has

PACKAGE = Path(mhbench.__file__).parent
ENTRIES = {
    f"{topic}.{name}": entry
    for topic in catalogue.topics()
    for name, entry in catalogue.entries(topic).items()
}
KEY = re.compile(
    rf"""["']((?:{"|".join(catalogue.topics())})\.[\w{{][\w\-{{}}.()']*?)["'](?!\))?"""
)
WORDED = re.compile(r"((UserError|Note)\.of|Message|words|say)$")
FILES = re.compile(r"\.(csv|toml|html|xlsx|docx|css|py)$")


@cache
def source():
    files = (file for suffix in ("py", "html", "xml") for file in PACKAGE.rglob(f"*.{suffix}"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def named(text):
    """The keys in some code, and a pattern for each of those that it puts together."""
    found = {key for key in KEY.findall(text) if not FILES.search(key)}
    fixed = {key for key in found if "{" not in key}
    parts = (map(re.escape, re.split(r"\{[^}]*\}?", key)) for key in found - fixed)
    return fixed, [re.compile("(.+)".join(each)) for each in parts]


def missing(text, keys):
    fixed, patterns = named(text)
    figures = {f"{key}_needs" for key in re.findall(r'figure\("([\w.-]+)"\)', text)}
    # The decompositions' figures share one caption, and have only `needs` of their own.
    lacking = {key for key in fixed | figures if key not in keys and f"{key}_needs" not in figures}
    return lacking | {each.pattern for each in patterns if not any(map(each.fullmatch, keys))}


def unused(text, keys):
    """A key that fits a pattern counts as used if the code has the word that completes it."""
    (fixed, patterns), known = named(text), set(re.findall(r"\w+", text.lower()))
    known |= {part for word in known for part in word.split("_")}

    def is_built(key):
        fits = filter(None, (pattern.fullmatch(key) for pattern in patterns))
        return any(
            all(
                word in known
                for word in re.findall(r"[^\W\d_]+\d*", " ".join(fit.groups()).lower())
            )
            for fit in fits
        )

    return {key for key in keys if key.removesuffix("_needs") not in fixed and not is_built(key)}


def fields(text):
    """Those that are filled in, without those that only choose a plural."""
    found = set()
    for _, name, spec, _ in Formatter().parse(text):
        if name and "|" not in spec:
            found |= {name} | fields(spec)
    return found


def test_no_key_is_missing():
    assert missing(source(), ENTRIES) == set()


def test_no_key_is_unused():
    data = (PACKAGE.parent / "data" / "catalogue.toml", *PACKAGE.parent.glob("mhbench_data/*.toml"))
    names = "".join(file.read_text(encoding="utf-8") for file in data if file.exists())
    assert unused(source() + names, ENTRIES) == set()


def test_the_checks_see_a_missing_and_an_unused_key():
    code = 'words("report.here"), words(f"report.of_{kind}"), words("report.gone"), kind = "rows"'
    keys = {"report.here", "report.of_rows", "report.of_nothing", "report.spare"}
    assert missing(code, keys) == {"report.gone"}
    assert unused(code, keys) == {"report.of_nothing", "report.spare"}


def unfilled(code):
    """The keys of calls that name no sentence, or lack a value for one of its fields."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Call(function, [ast.Constant(str(key)), *_], keywords):
                if WORDED.search(ast.unparse(function)) and not is_filled(key, keywords):
                    yield key


def is_filled(key, keywords):
    """Values that are passed by `**` cannot be seen, so they are trusted."""
    if key not in ENTRIES:
        return False
    given = {keyword.arg for keyword in keywords}
    needed = {name for name in fields(ENTRIES[key]["zh"]) if name.isidentifier()}
    return None in given or needed <= given


def test_every_call_names_a_sentence_and_fills_it_in():
    files = PACKAGE.rglob("*.py")
    assert [key for file in files for key in unfilled(file.read_bytes())] == []
    wrong = 'Note.of("no_target"), words("report.counts", runs=1)'
    assert list(unfilled(wrong)) == ["no_target", "report.counts"]


def test_every_key_is_in_both_languages():
    """A setting's English help is that of its flag."""
    lacking = [
        key
        for key, entry in ENTRIES.items()
        if not (entry.get("zh") and (entry.get("en") or re.fullmatch(r"settings\.\w+_help", key)))
    ]
    assert lacking == []


@pytest.mark.parametrize("topic", sorted(set(catalogue.topics()) - {"theory"}))
def test_both_languages_fill_in_the_same_fields(topic):
    """The Chinese may leave out a library's own `error`, and what it has no need to repeat."""
    spared = {"error", "en", "zh"} | ({"problems"} if topic == "ranking" else set())
    differing = [
        name
        for name, entry in catalogue.entries(topic).items()
        if "en" in entry and fields(entry["en"]) - spared != fields(entry["zh"]) - spared
    ]
    assert differing == []


def test_a_message_names_settings_only_in_a_way_that_each_interface_can_follow():
    topics = [name for name, file in catalogue.topics().items() if file.parent.name == "messages"]
    for topic in topics:
        for name, entry in catalogue.entries(topic).items():
            for text in entry.values():
                assert not re.search(r"(?<!\{)--[a-z]", text), name
                for setting in re.findall(r"\{--([a-z-]+)", text):
                    assert has(f"settings.{setting.replace('-', '_')}"), name


def test_no_error_is_worded_in_the_code():
    assert re.findall(r'(?:UserError|Notice|Failure)\(\s*f?"[^\n]*', source()) == []


def test_the_flowchart_knows_which_improvements_make_the_first_population():
    marked = {name for name, entry in catalogue.entries("theory").items() if entry.get("starts")}
    assert marked == set(STARTS)
