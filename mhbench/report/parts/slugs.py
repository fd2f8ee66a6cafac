"""Safe names for files."""

import re
from collections.abc import Iterable


def slugs(titles: Iterable[str]) -> list[str]:
    """A part of a file name for each title: short, free of paths, and distinct in any case."""
    found: dict[str, str] = {}
    for title in titles:
        stem = slug = re.sub(r"\W+", "-", title)[:40].strip("-") or "unnamed"
        count = 1
        while slug.casefold() in found:
            count += 1
            slug = f"{stem}-{count}"
        found[slug.casefold()] = slug
    return list(found.values())
