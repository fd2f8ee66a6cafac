"""`mhbench app`."""

from importlib.util import find_spec
from typing import Annotated

from cyclopts import Parameter

from mhbench.cli.console import out
from mhbench.errors import UserError


def app(
    *,
    port: Annotated[int, Parameter(show_default=False)] = 0,
    no_browser: Annotated[bool, Parameter(negative=(), show_default=False)] = False,
) -> None:
    """Open a page in your browser, on this machine only. Studies go into the folder results.

    Args:
        port: The port to listen on. Default: any that is free.
        no_browser: Only print the address.
    """
    if not find_spec("nicegui"):
        raise UserError("The page needs NiceGUI. Install it with: pip install nicegui")
    from mhbench.app.server import serve

    def tell(address: str) -> None:
        out.print(f"Open {address}\nKeep this address to yourself. Ctrl-C stops the app.")

    serve(port, not no_browser, tell)
