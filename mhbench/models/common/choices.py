"""Choices that are alike for all methods of a run, and so are made only once."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
Known = dict[str, tuple[Any, float]]
"""By the hash of all that decides it, a choice and the seconds that it took."""


@dataclass
class Shared:
    known: Known = field(default_factory=dict)
    saved_seconds: float = 0


_shared: ContextVar[Shared | None] = ContextVar("shared", default=None)


@contextmanager
def sharing(known: Known) -> Iterator[Shared]:
    """Inside this, `once` takes these choices, and adds the ones that it makes."""
    token = _shared.set(shared := Shared(dict(known)))
    try:
        yield shared
    finally:
        _shared.reset(token)


def once(choose: Callable[[], T], *deciding: Any) -> T:
    """`deciding` are arrays and plain values."""
    if (shared := _shared.get()) is None:
        return choose()
    digest = sha256()
    for each in map(np.ascontiguousarray, deciding):
        digest.update(f"{each.dtype}{each.shape}".encode())
        digest.update(each.data)
    if (key := digest.hexdigest()) in shared.known:
        shared.saved_seconds += shared.known[key][1]
    else:
        start = time.perf_counter()
        shared.known[key] = choose(), time.perf_counter() - start
    return shared.known[key][0]
