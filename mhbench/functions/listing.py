"""What is said of each name in a list of test functions."""

from collections.abc import Iterator

from mhbench.functions import SUITES, classic, engineering
from mhbench.words import Wording


def described(words: Wording) -> Iterator[tuple[str, str]]:
    yield "classic", words("listing.classic")
    for name, suite in SUITES.items():
        facts = {"count": len(suite.numbers), "title": suite.title, "package": suite.package}
        yield name, words("listing.suite", name=name, **facts)
    yield "engineering", words("listing.engineering")
    for name in (each.formula.__name__ for each in engineering.ALL):
        yield name, words(f"listing.design_{name}")
    for number, each in enumerate(classic.ALL, 1):
        central = words("listing.central") if each.central else ""
        if isinstance(each.best, tuple):
            yield (
                each.name,
                words("listing.one_size", number=number, dim=len(each.best), central=central),
            )
        else:
            yield each.name, words("listing.any_size", number=number, central=central)
