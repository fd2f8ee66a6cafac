"""Serving the app on this machine alone."""

import secrets
import socket
import webbrowser
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from mhbench.app import jobs, routes
from mhbench.app.guard import Guard
from mhbench.errors import UserError

HOST = "127.0.0.1"


def serve(port: int, opens_browser: bool, tell: Callable[[str], None]) -> None:
    """Until Ctrl-C. `tell` gets the address."""
    token, site = secrets.token_hex(24), FastAPI(openapi_url=None)
    routes.register()
    app.on_shutdown(jobs.stop)
    ui.run_with(
        site,
        title="mhbench",
        mount_path=f"/{token}",
        reconnect_timeout=60,
        show_welcome_message=False,
    )
    with _listener(port) as listener, TemporaryDirectory() as private:
        port = listener.getsockname()[1]
        tell(address := f"http://{HOST}:{port}/{token}/")
        if opens_browser:
            # Other users can read a browser's command line, so it gets a file that leads on.
            lead = Path(private, "mhbench.html")
            lead.write_text(f'<meta http-equiv="refresh" content="0;{address}">', encoding="utf-8")
            Thread(target=webbrowser.open, args=[lead.as_uri()], daemon=True).start()
        guarded = Guard(site, port, token)
        config = uvicorn.Config(
            guarded, log_level="warning", proxy_headers=False, timeout_graceful_shutdown=2
        )
        uvicorn.Server(config).run([listener])


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise UserError.of(
            "running.port_taken", about="port", port=port, error=str(error)
        ) from None
