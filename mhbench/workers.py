"""This machine's worker processes, which searches and figures share, and which end with us."""

import ctypes
import json
import os
import signal
import sys
import threading
import time
import warnings
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

import psutil
from joblib import Parallel, delayed, parallel_config
from joblib.externals.loky import BrokenProcessPool
from joblib.externals.loky.backend.resource_tracker import _resource_tracker as tracker
from joblib.parallel import LokyBackend

from mhbench.garbage import collect_seldom


@contextmanager
def processes(count: int) -> Iterator[None]:
    """Inside this, joblib uses so many processes, each with one BLAS thread."""
    tracker._send = _tell_tracker
    backend = _Backend(inner_max_num_threads=1, initializer=follow, initargs=(os.getpid(),))
    # Arrays go into a shared file once, instead of with each call.
    with parallel_config(backend, n_jobs=count, max_nbytes="16K"), warnings.catch_warnings():
        # A worker that has grown is simply replaced.
        warnings.filterwarnings("ignore", "A worker stopped")
        yield


@contextmanager
def importing(modules: Sequence[str], count: int) -> Iterator[None]:
    """So many processes import these while the block runs. With one, nothing is gained."""
    calls = [delayed(_load)(modules) for _ in range(count) if count > 1]
    with processes(max(1, count)):
        loaded = Parallel(return_as="generator", batch_size=1)(calls)
    try:
        yield
    finally:
        with suppress(BrokenProcessPool):  # The work that follows gets new processes.
            list(loaded)  # Dropping the calls would end these.


def _load(modules: Sequence[str]) -> None:
    for module in modules:
        import_module(module)


class _Backend(LokyBackend):
    """Either method may start processes."""

    def configure(self, *arguments: Any, **settings: Any) -> int:
        with _ctrl_c_held():
            return super().configure(*arguments, **settings)

    def submit(self, func: Any, callback: Any = None) -> Any:
        with _ctrl_c_held():
            return super().submit(partial(_within, Path.cwd(), func), callback)


def _within(folder: Path, call: Callable[[], Any]) -> Any:
    """A worker outlives its study, and a user's code may open files in a later one's folder."""
    os.chdir(folder)
    return call()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Processes started inside this inherit a deafness to Ctrl-C, and are never left half made."""
    usual = signal.getsignal(signal.SIGINT)
    pressed: list[Any] = []
    with ExitStack() as undo:
        if callable(usual) and threading.current_thread() is threading.main_thread():
            undo.callback(lambda: pressed and usual(*pressed[0]))
            undo.callback(signal.signal, signal.SIGINT, usual)
            signal.signal(signal.SIGINT, lambda *press: pressed.append(press))
            if sys.platform == "win32":
                ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
                undo.callback(ctypes.windll.kernel32.SetConsoleCtrlHandler, None, False)
            else:
                # If it started later, it would unblock the signal.
                resource_tracker.ensure_running()
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _tell_tracker(command: str, name: str, kind: str) -> None:
    """joblib names temporary files to its tracker in ASCII, which a Chinese account's are not.

    The tracker also reads this other form, which joblib keeps for short names with a line break.
    """
    try:
        type(tracker)._send(tracker, command, name, kind)
    except UnicodeEncodeError:
        coded = urlsafe_b64encode(name.encode(errors="surrogateescape")).decode()
        line = json.dumps({"cmd": command, "rtype": kind, "base64_name": coded})
        tracker._ensure_running_and_write(f"{line}\n".encode())


def follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it is killed."""

    def wait() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    tracker._send = _tell_tracker
    os.environ["MPLBACKEND"] = "agg"  # Otherwise a user's `plt.show()` would wait for ever.
    os.environ.setdefault("PYTHONFAULTHANDLER", "")  # Otherwise each crash prints pages of stack.
    threading.Thread(target=wait, daemon=True).start()
