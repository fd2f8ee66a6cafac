"""The process that does one job for the app, and prints its events as lines of JSON.

There a study shares nothing with the page, and can be ended at any moment.
"""

import json
import sys
import warnings
from dataclasses import asdict
from typing import Any

from mhbench import usercode
from mhbench.errors import Notice, UserError
from mhbench.workers import follow

MARK = "mhbench-event "
"""Tells its lines from whatever a library prints."""


def tell(kind: str, **facts: Any) -> None:
    print(f"\n{MARK}{json.dumps({'kind': kind} | facts, default=float)}", flush=True)


def _emit(event: Any) -> None:
    tell(type(event).__name__, **asdict(event))


def compare(settings: dict[str, Any]) -> None:
    from mhbench.api.studies import run_study

    for trouble in run_study(settings, _emit).troubles():
        tell("Trouble", text=trouble)


def fit(settings: dict[str, Any]) -> None:
    from mhbench.api import fitting

    fitting.fit(settings.pop("data"), **settings)


def main() -> None:
    parent, name, settings = json.load(sys.stdin)
    follow(parent)
    warnings.simplefilter("ignore")
    warnings.simplefilter("always", Notice)
    warnings.showwarning = lambda message, *_, **__: tell("Trouble", text=str(message))
    try:
        {"compare": compare, "fit": fit}[name](settings)
    except Exception as error:
        tell(
            "Ended", error=str(error) if isinstance(error, UserError) else usercode.describe(error)
        )
    else:
        tell("Ended", error="")


if __name__ == "__main__":
    main()
