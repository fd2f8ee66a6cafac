"""Machine code that is compiled once, and then found on disk."""

from contextlib import suppress
from typing import Any

from numba import njit

from mhbench.fingerprints import of_own_code


def cached(**options: Any) -> Any:
    def compile_it(function: Any) -> Any:
        # numba would notice edits to one file alone, so the cache is named after all its imports.
        function.__qualname__ += f"_{of_own_code(function.__module__)[:12]}"
        dispatcher = njit(nogil=True, error_model="numpy", **options)(function)
        with suppress(RuntimeError):  # With nowhere to write, each process compiles for itself.
            dispatcher.enable_caching()
        return dispatcher

    return compile_it
