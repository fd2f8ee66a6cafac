"""`mhbench stats`."""

from pathlib import Path
from typing import Any

from mhbench.cli.console import err, out, show
from mhbench.cli.flags import with_flags
from mhbench.data.options import FileOptions
from mhbench.study.options import StatsOptions
from mhbench.words import say


@with_flags(StatsOptions, FileOptions)
def stats(table: str, /, **given: Any) -> int:
    """Test and draw results that were made elsewhere.

    Args:
        table: A column per method and a row per dataset or run; or a long table, with columns
            headed method, dataset and run.
    """
    from mhbench.data.reading import scores
    from mhbench.report import build

    reading = {key: given.pop(key) for key in FileOptions.model_fields if key in given}
    options = StatsOptions.parse(given)
    frame, notes = scores.read(table, FileOptions.parse(reading))
    shape = options.metric, options.methods, options.rows
    cells, metric = scores.lengthen(frame, Path(table).stem, *shape, notes)
    summary = build.write_external(cells, metric, table, options)
    out.print(
        *summary.answer, *(f"- {note.message.text(options.lang)}" for note in notes), sep="\n"
    )
    for title, shown in summary.tables:
        show(shown, title)
    out.print("", *summary.findings, sep="\n")
    if options.out:
        out.print("", say("commands.tables_in", options.lang, folder=options.out), sep="\n")
    for path in summary.skipped:
        err.print(say("running.table_not_written", options.lang, file=path))
    for why in summary.undrawn:
        err.print(why.text(options.lang))
    return 1 if summary.undrawn or summary.skipped else 0
