"""A real Dask scheduler and worker processes, on loopback and in a folder of their own."""

import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from mhbench.errors import UserError

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    address, folder = free_address(), tmp_path_factory.mktemp("cluster")
    commands = [
        f"scheduler --host {address} --no-dashboard --dashboard-address 127.0.0.1:0",
        f"worker {address} --host 127.0.0.1 --nworkers 2 --nthreads 1 --no-dashboard",
    ]
    quiet = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    started = [psutil.Popen([sys.executable, "-m", "dask", *c.split()], **quiet) for c in commands]
    try:
        with distributed.Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address
    finally:
        for process in started:
            for each in [process, *process.children(recursive=True)]:
                each.kill()
            process.wait()


def test_the_numbers_are_those_of_a_local_study(scheduler, study, optimizer, numbers):
    methods = [optimizer(), "woa", "ga", "ssa-kelm", "linear"]
    assert numbers(study(methods=methods, scheduler=scheduler)) == numbers(study(methods=methods))


def test_the_work_is_done_far_from_the_users_files(scheduler, study, optimizer):
    results = study(methods=optimizer("raise OSError(Path.cwd().name)"), scheduler=scheduler)
    assert all(str(error).startswith("OSError: cluster") for error in results.failures.error)
    assert len(results.failures) == 3


def test_a_killed_worker_costs_nothing(scheduler, study, optimizer, numbers):
    once = """
        if not Path(__file__).with_name("killed").exists():
            Path(__file__).with_name("killed").touch()
            import psutil; psutil.Process().kill()
    """
    methods = [optimizer(once), "woa"]
    broken = study(methods=methods, scheduler=scheduler)
    assert Path("killed").exists()
    assert numbers(broken) == numbers(study(methods=methods))


def test_a_hang_fails_only_its_own_run(scheduler, study, optimizer, numbers):
    methods = [optimizer("time.sleep(600)"), "woa"]
    results = study(methods=methods, runs=1, timeout=1, scheduler=scheduler)
    assert list(results.failures.method) == ["my.py:Mine"]
    assert numbers(results) == numbers(study(methods="woa", runs=1))


def test_a_version_mismatch_is_named(scheduler, study, monkeypatch):
    from mhbench.study.running import cluster

    ours = cluster.versions() | {"numpy": "0.1"}
    monkeypatch.setattr(cluster, "versions", lambda: ours)
    with pytest.raises(UserError, match=r"Version mismatch: .* numpy [\d.]+, not 0\.1"):
        study(scheduler=scheduler)


def test_an_unreachable_scheduler_is_named(study):
    with pytest.raises(UserError, match="No Dask scheduler answers"):
        study(scheduler=free_address())
