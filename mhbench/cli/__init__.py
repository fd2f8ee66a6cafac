"""The command line: arguments, progress and messages."""

import io
import sys
import warnings
from collections.abc import Sequence

from cyclopts import App, CycloptsError

from mhbench.cli.console import err
from mhbench.cli.misuse import language_in, misuse
from mhbench.errors import Notice, UserError, reason
from mhbench.garbage import collect_seldom
from mhbench.words import Message, say

# Commands are named, not imported, so that --help loads none of them.
COMMANDS = {
    "compare": "studies:compare",
    "app": "app:app",
    "run": "studies:run",
    "report": "studies:report",
    "inspect": "inspect:inspect",
    "fit": "models:fit",
    "predict": "models:predict",
    "design": "design:design",
    "export": "models:export",
    "stats": "stats:stats",
    "new-optimizer": "optimizers:new_optimizer",
    "check": "optimizers:check",
    "list": "listing:listing",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would lack ² and Chinese, and a file's name may be no Unicode.
            stream.reconfigure(encoding="utf-8", errors="replace")
    if arguments is None:  # Otherwise the process is some other program's.
        collect_seldom()
    typed = list(sys.argv[1:] if arguments is None else arguments)
    asked = language_in(typed)
    if asked == "zh" and {"--help", "-h"} & {*typed}:
        from mhbench.cli.help import in_chinese

        in_chinese(typed[0], COMMANDS)
        return 0
    try:
        with warnings.catch_warnings(action="always", category=Notice):
            warnings.showwarning = _show_warning
            return _app()(typed, exit_on_error=False, print_error=False) or 0
    except UserError as error:
        return _refuse(error.message, asked or error.lang)
    except CycloptsError as error:
        return _refuse(misuse(error, COMMANDS), asked or "en")
    except OSError as error:
        key = "running.cannot_use" if error.filename else "running.cannot_use_any"
        return _refuse(Message(key, file=error.filename, reason=reason(error)), asked or "en")
    except KeyboardInterrupt:
        is_study = typed[:1] in (["compare"], ["run"])
        err.print(say("progress.stopped_study" if is_study else "progress.stopped", asked or "en"))
        return 130


def _refuse(message: Message, lang: str) -> int:
    err.print(say("commands.error", lang, message=message))
    return 2


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    text = message.message.text(message.lang) if isinstance(message, Notice) else message
    err.print(f"! {text}", style="yellow")


def _app() -> App:
    app = App(
        name="mhbench",
        help=say("commands.purpose", "en"),
        help_format="plaintext",
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for order, (name, home) in enumerate(COMMANDS.items()):
        summary = say(f"commands.summary_{name}", "en")
        app.command(f"mhbench.cli.{home}", name=name, help=summary, sort_key=order)
    return app
