"""The SHAP values as numbers."""

from collections.abc import Iterator
from functools import partial

from mhbench.report.analysis.explained import Explained
from mhbench.report.parts.section import Export
from mhbench.report.parts.slugs import slugs
from mhbench.words import Wording


def shap(found: Explained, words: Wording) -> Iterator[Export]:
    """With more than two classes, each has a file of its own too."""
    stem = f"exports/shap-{found.slug}"
    yield Export(f"{stem}.csv", partial(found.frame, found.output), words("explanation.exported"))
    if found.is_of_all:
        for output, slug in enumerate(slugs(found.data.schema.classes)):
            yield Export(f"{stem}-{slug}.csv", partial(found.frame, output))
