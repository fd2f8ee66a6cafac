"""`mhbench app`."""

from importlib.util import find_spec
from typing import Annotated, Any

from cyclopts import Parameter

from mhbench.cli.console import out
from mhbench.cli.flags import with_flags
from mhbench.errors import UserError
from mhbench.options import Language
from mhbench.words import say


@with_flags(Language)
def app(
    *,
    port: Annotated[int, Parameter(show_default=False)] = 0,
    no_browser: Annotated[bool, Parameter(negative=(), show_default=False)] = False,
    **given: Any,
) -> None:
    """Open a page in your browser, on this machine only. Studies go into the folder results.

    Args:
        port: The port to listen on. Default: any that is free.
        no_browser: Only print the address.
    """
    lang = Language.among(given)
    if not find_spec("nicegui"):
        raise UserError.of("running.needs_nicegui")
    from mhbench.app.server import serve

    def tell(address: str) -> None:
        out.print(say("commands.open", lang, address=address))

    serve(port, not no_browser, tell)
