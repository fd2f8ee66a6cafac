"""list."""

from collections.abc import Mapping

from mhbench.cli.console import out, show


def listing() -> None:
    """Name the bundled datasets, methods and test functions."""
    import pandas as pd

    from mhbench import functions
    from mhbench.data.catalogue import catalogue
    from mhbench.models import IMPROVEMENTS, MODELS, TUNED, selection
    from mhbench.models.decomposition import DECOMPOSITIONS
    from mhbench.optimizers import registry
    from mhbench.optimizers.improvements import DESCRIPTIONS

    def summaries(kinds: Mapping[str, object]) -> dict[str, str]:
        return {name: registry.summary(kind) for name, kind in kinds.items()}

    sets = [(e.name, f"{e.rows} × {e.inputs}", e.description) for e in catalogue().values()]
    show(pd.DataFrame(sets, columns=["Name", "Size", "About"]), "Datasets")
    for title, names in {
        "Optimizers: woa tunes an ELM": registry.names(),
        "Models to tune, as in woa-svr or --model svr": summaries(TUNED),
        "Improvements, as in woa+tent+levy": DESCRIPTIONS
        | summaries(IMPROVEMENTS | {selection.NAME: selection.Selecting}),
        "Decompositions of a series, as in vmd-ssa-kelm": summaries(DECOMPOSITIONS),
        "Other methods. A model's name alone is that model, untuned": summaries(
            {name: kind for name, kind in MODELS.items() if kind not in TUNED.values()}
        ),
        "Test functions": functions.names(),
    }.items():
        show(pd.DataFrame(names.items(), columns=["Name", "About"]), title)
    out.print("\nYour own optimizer is FILE.py:Class; mhbench new-optimizer writes one.")
