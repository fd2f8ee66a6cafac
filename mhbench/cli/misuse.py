"""What is wrong with a command line that could not be parsed."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import cyclopts

from mhbench.errors import unknown
from mhbench.words import Message
from mhbench.words.catalogue import SPACES

ITERATIONS = re.compile(r"(?i)[-_](max|num|n)?(iter|epoch|generation)")
"""What other tools call the length of a search."""


def language_in(arguments: Sequence[str]) -> str | None:
    """That of --lang, which must be known even if the rest of the line makes no sense."""
    tokens = [part for argument in arguments for part in argument.split("=", 1)]
    return next((b for a, b in pairwise(tokens) if a == "--lang" and b in SPACES), None)


def misuse(error: cyclopts.CycloptsError, commands: Iterable[str]) -> Message:
    left = error.unused_tokens or []
    name = error.argument.name if error.argument else ""
    match error:
        case cyclopts.UnknownOptionError():
            flag = (error.token.keyword or error.token.value).partition("=")[0]
            if ITERATIONS.search(flag):
                return Message("options.iterations", about="budget")
            known = (name for each in error.argument_collection for name in each.names)
            return unknown(
                "options.an_option", flag, (n for n in known if n.startswith("--"))
            ).message
        case cyclopts.UnknownCommandError() if left:
            return unknown("options.a_command", left[0], commands).message
        case cyclopts.MissingArgumentError():
            return Message("options.needs_value", name=name)
        case cyclopts.CoercionError() if error.token:
            return Message("options.wrong_value", name=name, value=error.token.value)
        case cyclopts.exceptions.RepeatArgumentError():
            return Message("options.given_twice", name=error.token.keyword)
        case cyclopts.UnusedCliTokensError():
            return Message("options.left_over", words=" ".join(left))
    return Message("options.wrong_command", error=str(error))
