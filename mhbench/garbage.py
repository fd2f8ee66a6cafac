"""The garbage collector's settings, in the processes that are our own."""

import atexit
import gc


def collect_seldom() -> None:
    """By default it would walk the libraries' many objects again and again, and at the exit."""
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
