"""Runs the conformance checks in a process that can be ended if the optimizer hangs."""

import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from mhbench import usercode
from mhbench.errors import UserError
from mhbench.optimizers.conformance import Examiner, Finding


def check(spec: Any, patience: float = 10) -> list[Finding]:
    """Every check's finding on a name, class or instance.

    An optimizer that evaluates nothing for `patience` seconds is taken to hang.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    if not patience > 0:
        raise UserError(f"'patience' cannot be {patience}: give a positive number of seconds.")
    pool = ProcessPoolExecutor(1, env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"})
    try:
        return pool.submit(_watched, spec, patience).result()
    finally:
        pool.shutdown(kill_workers=True)


def _watched(spec: Any, patience: float) -> list[Finding]:
    import scipy.stats  # noqa: F401  # loaded before the clock starts

    examiner, thread = Examiner(spec), ThreadPoolExecutor(1)
    findings: list[Finding] = []
    thread_id = thread.submit(threading.get_ident).result()
    work = thread.submit(findings.extend, examiner.findings())
    while not wait([work], timeout=0.1).done:
        if time.monotonic() - examiner.last_evaluation > patience:
            stack = traceback.walk_stack(sys._current_frames()[thread_id])
            detail = (
                f"It evaluated nothing for {patience:g} seconds{usercode.place(stack)}. Call "
                "task.evaluate in every pass of the loop, and never under a bare `except:`. "
                "If it is only slow, raise --patience."
            )
            return [*findings, Finding(examiner.current, "FAIL", detail)]
    work.result()
    return findings
