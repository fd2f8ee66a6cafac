"""The command line: arguments, progress and messages."""

import io
import sys
import warnings
from collections.abc import Sequence

from cyclopts import App, CycloptsError, UnknownOptionError

from mhbench.cli.console import err
from mhbench.errors import Notice, UserError

# Commands are named, not imported, so that --help loads none of them.
COMMANDS = {
    "compare": ("studies:compare", "Compare methods on your data, and write the report."),
    "app": ("app:app", "Open a page in your browser that does the main jobs."),
    "run": ("studies:run", "Run a study file."),
    "report": ("studies:report", "Redraw a study's tables and figures, with no new search."),
    "inspect": ("inspect:inspect", "Show how a file is read."),
    "fit": ("models:fit", "Train one model and keep it."),
    "predict": ("models:predict", "Apply a kept model to a file."),
    "export": ("models:export", "Write a kept model's weights for MATLAB."),
    "stats": ("stats:stats", "Test and draw results that were made elsewhere."),
    "new-optimizer": ("optimizers:new_optimizer", "Write a working optimizer file to start from."),
    "check": ("optimizers:check", "Check that an optimizer keeps the rules."),
    "list": ("listing:listing", "Name the bundled datasets, methods and test functions."),
}
ITERATIONS = "Effort is set by --budget, in evaluations: 30 agents for 100 iterations are 3000."
RESUMES = "Finished runs are kept, and the same command does the rest."


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would lack ² and Chinese, and a file's name may be no Unicode.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        with warnings.catch_warnings(action="always", category=Notice):
            warnings.showwarning = lambda message, *_, **__: err.print(
                f"! {message}", style="yellow"
            )
            return _app()(arguments, exit_on_error=False, print_error=False) or 0
    except (UserError, CycloptsError) as error:
        err.print(f"Error: {ITERATIONS if _asks_for_iterations(error) else error}")
        return 2
    except OSError as error:
        where = f" '{error.filename}'" if error.filename else ""
        err.print(f"Error: cannot use the file{where}: {error.strerror or error}.")
        return 2
    except KeyboardInterrupt:
        is_study = {"compare", "run"} & {*(sys.argv[1:] if arguments is None else arguments)[:1]}
        err.print(f"Stopped. {RESUMES}" if is_study else "Stopped.")
        return 130


def _asks_for_iterations(error: Exception) -> bool:
    flag = str(error).partition("Did you mean")[0] if isinstance(error, UnknownOptionError) else ""
    return any(word in flag for word in ("iter", "epoch", "generation"))


def _app() -> App:
    app = App(
        name="mhbench",
        help="Compare metaheuristics fairly at tuning Extreme Learning Machines.\n\n"
        "Start with: mhbench compare concrete",
        help_format="plaintext",
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for order, (name, (home, summary)) in enumerate(COMMANDS.items()):
        app.command(f"mhbench.cli.{home}", name=name, help=summary, sort_key=order)
    return app
