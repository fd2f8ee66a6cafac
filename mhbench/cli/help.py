"""--help in Chinese. cyclopts writes the English, from the docstrings."""

import inspect
from collections.abc import Iterable
from pkgutil import resolve_name

from rich.table import Table

from mhbench.cli.console import out
from mhbench.cli.flags import choices_and_default
from mhbench.data.options import PredictOptions
from mhbench.designs.options import DesignSearch
from mhbench.options import Options
from mhbench.study.options import FitOptions, StatsOptions, Study
from mhbench.words import Setting, Wording, has
from mhbench.words.message import as_flag

WORDS = Wording("zh")
OPTIONS: dict[str, type[Options]] = {
    "fit": FitOptions,
    "predict": PredictOptions,
    "design": DesignSearch,
    "stats": StatsOptions,
}
"""The commands whose settings are not a study's."""


def in_chinese(command: str, commands: dict[str, str]) -> None:
    """Print this command's help, or the list of commands if it is none of them."""
    if command not in commands:
        _print(WORDS("commands.purpose"), ((n, WORDS(f"commands.summary_{n}")) for n in commands))
        return
    function = resolve_name(f"mhbench.cli.{commands[command]}")
    parameters = inspect.signature(function).parameters.values()
    _print(WORDS(f"commands.summary_{command}"), (_row(command, each) for each in parameters))


def _row(command: str, parameter: inspect.Parameter) -> tuple[str, str]:
    name = parameter.name
    own = f"settings.{command}_{name}_help"
    text = WORDS(own if has(own) else f"settings.{name}_help")
    if parameter.kind != parameter.KEYWORD_ONLY:
        return name.upper(), text
    if field := OPTIONS.get(command, Study).model_fields.get(name):
        text += choices_and_default(field, WORDS)
    return as_flag(Setting(name), WORDS.lang), text


def _print(summary: str, rows: Iterable[tuple[str, str]]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    out.print(summary, end="\n\n")
    out.print(table, soft_wrap=False)
