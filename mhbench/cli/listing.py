"""`mhbench list`."""

from collections.abc import Iterable
from typing import Any

from mhbench.cli.console import out, show
from mhbench.cli.flags import with_flags
from mhbench.options import Language
from mhbench.words import Wording


@with_flags(Language)
def listing(**given: Any) -> None:
    """Name the bundled datasets, methods and test functions."""
    import pandas as pd

    from mhbench.data.catalogue import catalogue
    from mhbench.functions.listing import described

    words = Wording(Language.among(given))
    name, size, about = words("listing.name"), words("listing.size"), words("listing.about")
    sets = [
        (each.name, f"{each.rows} × {each.inputs}", words(f"listing.dataset_{each.name}"))
        for each in catalogue().values()
    ]
    show(pd.DataFrame(sets, columns=[name, size, about]), words("listing.datasets"))
    for title, rows in (_methods(words) | {"listing.functions": described(words)}).items():
        show(pd.DataFrame(rows, columns=[name, about]), words(title))
    out.print("", words("listing.your_own"), sep="\n")


def _methods(words: Wording) -> dict[str, Iterable[tuple[str, str]]]:
    """By the key of a table's title, its names and what is said of each."""
    from mhbench.models import IMPROVEMENTS, MODELS, TUNED, selection
    from mhbench.models.decomposition import DECOMPOSITIONS
    from mhbench.models.reduction import REDUCTIONS
    from mhbench.optimizers import improvements, registry

    added = [*improvements.NAMES, *IMPROVEMENTS, selection.NAME]
    others = [name for name, kind in MODELS.items() if kind not in TUNED.values()]
    return {
        "listing.optimizers": [
            *((name, words(f"listing.optimizer_{name}")) for name in registry.BUILT_IN),
            *((f"{name}:NAME", words(f"listing.optimizer_{name}")) for name in registry.ADAPTERS),
            *((name, words("listing.installed")) for name in registry.plug_ins()),
        ],
        "listing.tuned": [
            *((name, words(f"listing.tuned_{name}")) for name in TUNED if "-" not in name),
            ("cnn-NAME", words("listing.with_cnn")),
            ("NAME-attention", words("listing.with_attention")),
        ],
        "listing.improvements": [(name, words(f"listing.improvement_{name}")) for name in added],
        "listing.decompositions": [
            (name, words(f"listing.decomposition_{kind.name}"))
            for name, kind in DECOMPOSITIONS.items()
        ],
        "listing.reductions": [(name, words(f"listing.reduction_{name}")) for name in REDUCTIONS],
        "listing.others": [(name, words(f"listing.model_{name}")) for name in others],
    }
