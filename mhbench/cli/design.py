"""`mhbench design`."""

from typing import Any

from mhbench.cli.console import err, out, show
from mhbench.cli.flags import with_flags
from mhbench.designs.options import DesignSearch
from mhbench.files import numbered
from mhbench.words import say


@with_flags(DesignSearch)
def design(*models: str, **given: Any) -> int:
    """Search the inputs of kept models for the best design.

    The flags from --maximize to --weight may each be repeated.

    Args:
        models: One file from mhbench fit, or several.
    """
    from mhbench.api.designing import search
    from mhbench.study.folder.naming import HOME

    usual = next(HOME / name for name in numbered("design") if not (HOME / name).exists())
    options = DesignSearch.parse({"out": usual} | given)
    lang = options.lang

    def tell(done: int, runs: int) -> None:
        if done * 4 % runs < 4:  # Another quarter of the searches has ended.
            err.print(say("designing.progress", lang, done=done, runs=runs))

    summary = search(models, options, tell).summary
    out.print("", *summary.answer, sep="\n")
    for title, table in summary.tables:
        show(table, title)
    out.print("", *summary.findings, *(f"! {each}" for each in summary.warnings), sep="\n")
    out.print("", say("designing.written", lang, folder=options.out), sep="\n")
    for path in summary.skipped:
        err.print(say("running.table_not_written", lang, file=path))
    return 1 if summary.skipped else 0
