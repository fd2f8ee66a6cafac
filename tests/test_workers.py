"""Workers that start while the parent is still busy."""

import os
import sys
import time

import psutil
import pytest
from joblib import Parallel, delayed

from mhbench.errors import UserError
from mhbench.workers import importing, processes


def in_a_worker(call):
    with processes(2):
        return Parallel()([delayed(call)()])[0]


def workers():
    return {child.pid for child in psutil.Process().children()}


def test_the_workers_import_and_this_process_does_not():
    def is_imported():
        time.sleep(0.2)  # So that each worker takes a call.
        return "tabnanny" in sys.modules

    with importing(["tabnanny"], 2):
        pass
    with processes(2):
        assert any(Parallel(batch_size=1)(delayed(is_imported)() for _ in range(4)))
    assert "tabnanny" not in sys.modules


def test_a_refusal_meanwhile_leaves_the_workers_for_the_next_study():
    in_a_worker(os.getpid)
    before = workers()
    with pytest.raises(UserError), importing(["json"], 2):
        raise UserError.of("reading.one_method")
    assert in_a_worker(os.getpid) in before


def test_a_worker_that_dies_meanwhile_is_replaced():
    class Fatal:
        def __reduce__(self):
            return os._exit, (1,)

    first = in_a_worker(os.getpid)
    with importing([Fatal()], 2):
        pass
    assert in_a_worker(os.getpid) != first
