"""`mhbench inspect`."""

from json import dumps
from typing import Any

from mhbench.cli.console import out, show
from mhbench.cli.flags import with_flags
from mhbench.data.options import DataOptions
from mhbench.options import Language
from mhbench.words import say


@with_flags(DataOptions, Language)
def inspect(file: str, /, *, json: bool = False, **given: Any) -> None:
    """Show how a file is read: its columns, their roles, and every decision.

    Args:
        file: A path or a bundled name.
        json: Print the reading as JSON.
    """
    from mhbench.data.reading import inspection
    from mhbench.data.reading.loading import read

    lang = Language.among(given)
    reading = read(file, DataOptions.parse({k: v for k, v in given.items() if k != "lang"}))
    if json:
        print(dumps(inspection.summary(reading, lang), indent=2))
        return
    out.print(inspection.headline(reading, lang))
    show(inspection.columns(reading, lang), say("commands.columns", lang))
    show(inspection.first_rows(reading.table, lang), say("commands.first_rows", lang))
    if reading.dataset.notes:
        out.print(f"\n{say('commands.decisions', lang)}", style="bold")
    for note in reading.dataset.notes:
        mark = say("commands.warning", lang) if note.warning else "-"
        out.print(f"{mark} {note.message.text(lang)}", style="yellow" if note.warning else None)
