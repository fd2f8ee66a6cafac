"""Starting Octave or MATLAB, and passing numbers to and from it. m/ holds the other end.

It sends doubles between two marks, and gets one number back as a line of text.
"""

import math
import os
import secrets
import shutil
import socket
import struct
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import gettempdir
from typing import Any

import psutil

from mhbench.errors import UserError
from mhbench.optimizers.published import guard
from mhbench.optimizers.published.programs import NO_WINDOW, Program

MARK = struct.pack("d", 1.2345678901234567e-289)
CHUNK, LAST_WORDS = 2**16, 300
OCTAVE_FLAGS = ("--norc", "--no-history", "--no-line-editing", "--quiet", "--eval", "mhbench_serve")
MATLAB_FLAGS = ("-singleCompThread", "-batch", "mhbench_serve")
APART: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": NO_WINDOW,
    "stdout": subprocess.DEVNULL,
}
"""Ctrl-C is for this process alone, which then ends the others."""


class Channel:
    """The program ends, and its folder is removed, when this is closed or this process dies."""

    def __init__(self, program: Program, sources: list[Path]) -> None:
        """What the `sources` hold is copied into its folder."""
        self._title, self._unread, self._adds_returns = program.title, b"", False
        self._open = ExitStack()
        self.folder = Path(gettempdir(), f"mhbench-{secrets.token_hex(6)}").resolve()
        self._read: Callable[[int], bytes]
        self._write: Callable[[bytes], Any]
        try:
            self._lifeline = self._guarded()
            self.folder.mkdir()
            for source in sources:
                shutil.copytree(source, self.folder, dirs_exist_ok=True)
            self.folder.chmod(0o700)  # A copy takes its source's permissions.
            (self._by_pipes if program.is_octave else self._by_socket)(program.path)
            # On Windows, a standard stream puts a carriage return before every byte 10.
            self._adds_returns = b"\r\n" in self.receive()
        except BaseException:
            self.close()
            raise

    def receive(self) -> bytes:
        while len(parts := self._unread.split(MARK, 2)) < 3:
            if len(parts) == 1:  # It is only something that was printed.
                self._unread = self._unread[-LAST_WORDS:]
            try:
                more = self._read(CHUNK)
            except ConnectionError:
                more = b""
            if not more:
                raise self._ended()
            self._unread += more
        _, numbers, self._unread = parts
        return numbers.replace(b"\r\n", b"\n") if self._adds_returns else numbers

    def send(self, value: float) -> None:
        try:
            self._write(b"NaN\n" if math.isnan(value) else b"%.17g\n" % value)
        except OSError:
            raise self._ended() from None

    def close(self) -> None:
        self._open.close()

    def _by_pipes(self, path: str) -> None:
        """Octave's standard error is not buffered, and leaves its output free for printing."""
        process = self._start([path, *OCTAVE_FLAGS], stdin=subprocess.PIPE, stderr=subprocess.PIPE)
        self._read = partial(os.read, process.stderr.fileno())
        self._write = partial(os.write, process.stdin.fileno())

    def _by_socket(self, path: str) -> None:
        """MATLAB cannot read its standard input, so it calls back on this machine with a key."""
        key = secrets.token_hex().encode()
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(0.5)
            told = {"MHBENCH_PORT": str(server.getsockname()[1]), "MHBENCH_KEY": key.decode()}
            quiet = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = self._start([path, *MATLAB_FLAGS], env=os.environ | told, **quiet)
            while process.poll() is None:
                with suppress(TimeoutError):
                    link = self._open.enter_context(server.accept()[0])
                    link.settimeout(5)
                    if secrets.compare_digest(link.recv(len(key)), key):
                        link.settimeout(None)
                        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                        self._read, self._write = link.recv, link.sendall
                        return
        raise UserError.of("published.does_not_start", program=path)

    def _guarded(self) -> Any:
        """The guard's input. It stands before there is anything to leave behind."""
        line = [sys.executable, "-P", guard.__file__, str(self.folder)]
        streams: dict[str, Any] = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        starter = self._open.enter_context(subprocess.Popen(line, bufsize=0, **streams, **APART))
        starter.wait()
        return starter.stdin

    def _start(self, command: list[str], **streams: Any) -> Any:
        process = psutil.Popen(command, cwd=self.folder, **APART, **streams)
        self._open.enter_context(process)
        self._open.callback(guard.end, process)
        self._lifeline.write(b"%d\n" % process.pid)
        return process

    def _ended(self) -> UserError:
        said = " ".join(self._unread[-LAST_WORDS:].decode(errors="replace").split())
        return UserError.of("published.ended", program=self._title, said=said)
