"""Measure every speed figure side by side, as a Markdown table: run.py [PART ...]."""

import compileall
import platform
import sys
from importlib import import_module

import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be limited)
from joblib import cpu_count
from llvmlite.binding import get_host_cpu_name
from threadpoolctl import threadpool_info, threadpool_limits

import mhbench
from mhbench.models.elm.lanes import WIDTH
from mhbench.study.results import versions

PARTS = (
    "kernel",
    "search",
    "published",
    "importance",
    "kelm",
    "ardkelm",
    "trees",
    "deep",
    "decomposition",
    "reading",
    "harness",
    "features",
    "release",
    "suite",
)

compileall.compile_dir(mhbench.__path__[0], quiet=1)  # As installing it does.
blas = threadpool_info()[0]
print(f"{platform.system()}, {cpu_count()} × {get_host_cpu_name()}, {64 * WIDTH}-bit vectors")
print(f"{blas['internal_api']} {blas['version']} for {blas.get('architecture')}")
print(", ".join(f"{name} {version}" for name, version in versions().items()))
print("\n| Measure | Result |\n|---|---|")
for part in sys.argv[1:] or PARTS:
    with threadpool_limits(1):
        for row in import_module(part).measure():
            print("|", " | ".join(row), "|", flush=True)
