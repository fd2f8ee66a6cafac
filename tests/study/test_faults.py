"""Whatever breaks, no finished run is lost and no worker is left behind."""

import os
import random
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from mhbench import Optimizer
from mhbench.errors import UserError
from mhbench.seeds import run_seed
from mhbench.study import store

LONG = "compare data.csv --methods my.py:Mine,woa --runs 100 --budget 60 --jobs 2 --figures none"
LONG_FIT = "fit data.csv --method my.py:Mine-kelm --budget 100000 --out m --jobs 2"


def kept(folder):
    with suppress(UserError):
        return len(store.read(Path(folder)).runs)
    return 0


def wait_for(runs_begun, process):
    while len(list(Path().glob("*.began"))) < runs_begun:
        assert process.poll() is None
        time.sleep(0.05)


def assert_all_end(processes):
    deadline = time.monotonic() + 30
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, process.cmdline()
                time.sleep(0.05)


def test_a_run_that_raises_is_reported_and_tried_again(cli, optimizer):
    optimizer("assert Path(__file__).with_name('mended').exists(), 'no luck'")
    line = "compare data.csv --methods my.py:Mine,elm --runs 2 --budget 30 --figures none --jobs 2"
    status, _, errors = cli(line)
    assert status == 1
    assert "failed in 2 runs on data. AssertionError: no luck" in errors
    assert "my.py, line 10" in errors
    assert kept("results/data") == 2
    Path("mended").touch()
    status, _, errors = cli(line)
    assert (status, kept("results/data")) == (0, 4)
    assert "2 are done already" in errors


def test_no_old_report_outlives_a_study_whose_runs_all_fail(cli, optimizer):
    line = "compare data.csv --methods my.py:Mine --runs 1 --budget 30 --figures none"
    optimizer()
    assert (cli(line)[0], Path("results/data/report.html").exists()) == (0, True)
    optimizer("1 / 0")
    assert (cli(line)[0], Path("results/data/report.html").exists()) == (1, False)
    assert "my.py, line 10" in cli("fit data.csv --method my.py:Mine --out m")[2]


def test_workers_have_one_blas_thread(study, optimizer):
    check = """
        from threadpoolctl import threadpool_info
        assert {p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas"} == {1}
        assert os.environ["OMP_NUM_THREADS"] == "1"  # Wine's OpenMP would misreport its count
    """
    assert len(study(methods=optimizer(check)).runs) == 3


@pytest.mark.slow
def test_a_killed_worker_costs_nothing(study, optimizer, numbers):
    once = """
        if not Path(__file__).with_name("killed").exists():
            Path(__file__).with_name("killed").touch()
            import psutil; psutil.Process().kill()
    """
    broken = study(methods=[optimizer(once), "woa"], jobs=1)
    assert Path("killed").exists()
    assert broken.failures.empty
    assert numbers(broken) == numbers(study(methods=["my.py:Mine", "woa"]))


@pytest.mark.slow
def test_a_crash_among_quick_runs_that_travel_together_fails_that_run_alone(study, optimizer):
    crash = f"if task.seed == {run_seed(0, 25)}: os._exit(3)"
    results = study(methods=[optimizer(crash)], runs=40, hidden=5, ridge=0.001)
    assert list(results.failures.run) == [25]
    assert sorted(results.runs.run) == [run for run in range(1, 41) if run != 25]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("import ctypes; ctypes.string_at(0) if os.name == 'posix' else os._exit(3)", "died"),
        ("sum(range(10**15))", "--timeout 2"),  # never lets go of the interpreter
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_a_crash_or_a_hang_fails_only_its_own_runs(study, optimizer, numbers, fault, cause):
    results = study(
        methods=[optimizer(fault), "woa"], runs=2, timeout=2 if "timeout" in cause else None
    )
    assert list(results.failures.method) == ["my.py:Mine"] * 2
    assert all(cause in str(error) for error in results.failures.error)
    assert numbers(results) == numbers(study(methods="woa", runs=2))


@pytest.mark.slow
def test_the_parent_killed_ten_times(launch, optimizer, study, numbers):
    optimizer("Path(__file__).with_name(f'{time.time_ns()}.began').touch(); time.sleep(0.2)")
    moments, counts = random.Random(0), [0]
    for _ in range(10):
        process = launch(f"{LONG} --out out")
        parent = psutil.Process(process.pid)
        assert "rows" in process.stdout.readline()
        wait_for(len(list(Path().glob("*.began"))) + moments.choice([0, 1, 3, 4]), process)
        time.sleep(moments.uniform(0, 0.3))
        family = parent.children(recursive=True)
        process.kill()
        process.wait()
        assert_all_end(family)
        counts.append(kept("out"))
    assert counts == sorted(counts)
    assert len(set(counts)) > 2
    assert launch(f"{LONG} --out out").wait() == 0
    assert not list(Path("out").glob("*damaged*"))
    assert numbers(store.read(Path("out"))) == numbers(study(methods="my.py:Mine,woa", runs=100))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_and_a_second_command(launch, optimizer, cli):
    optimizer("Path(__file__).with_name('one.began').touch(); time.sleep(600)")
    process = launch(LONG)
    wait_for(1, process)
    for line in LONG, "report results/data":
        status, _, errors = cli(line)
        assert (status, "in use by another mhbench command" in errors) == (2, True)
    family = psutil.Process(process.pid).children(recursive=True)
    for each in [*family, process]:
        each.send_signal(signal.SIGINT)
    output = process.communicate()[0]
    assert process.returncode == 130
    assert "Finished runs are kept" in output
    assert "Traceback" not in output
    assert_all_end(family)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("delay", [0, 0.2])
@pytest.mark.parametrize("line", [LONG, LONG_FIT])
def test_ctrl_c_while_workers_start(launch, optimizer, line, delay):
    optimizer("time.sleep(600)")
    process = launch(line, start_new_session=True)
    deadline = time.monotonic() + 60
    while len(family := psutil.Process(process.pid).children()) < 3:  # two trackers, and a worker
        assert process.poll() is None
        assert time.monotonic() < deadline
    time.sleep(delay)
    os.killpg(process.pid, signal.SIGINT)
    output = process.communicate(timeout=60)[0]
    assert (process.returncode, output.splitlines()[-1][:8]) == (130, "Stopped.")
    assert not re.search("Traceback|Warning", output)
    assert_all_end(family)


@pytest.mark.slow
def test_a_temporary_folder_with_a_chinese_name(launch, table):
    name = "张伟" * (1 if sys.platform == "win32" else 30)  # Windows limits a path's length
    Path(name).mkdir()
    table.sample(1000, replace=True, random_state=0).to_csv("data.csv")  # enough to be shared
    folders = dict.fromkeys(["JOBLIB_TEMP_FOLDER", "TMPDIR"], str(Path(name).resolve()))
    line = "compare data.csv --methods elm --runs 2 --figures none"
    process = launch(line, env=os.environ | folders)
    output = process.communicate()[0]
    assert not re.search("Traceback|Warning", output)
    assert (process.returncode, kept("results/data"), [*Path(name).iterdir()]) == (0, 2, [])


def test_a_class_that_cannot_travel_is_refused(study):
    class Locked(Optimizer):
        lock = threading.Lock()

        def search(self, task):
            task.evaluate(task.sample(task.budget))

    with pytest.raises(UserError, match="cannot be sent to a worker"):
        study(methods=[Locked])


@pytest.mark.slow
def test_no_library_is_imported_in_a_runs_time():
    code = """
import sys
from mhbench.study.options import Study
from mhbench.study.plan import Plan
from mhbench.study.worker import jobs
study = Study.parse(dict(datasets=['seattle_weather'], methods='woa', budget=30, steps=3))
cell = Plan.of(study).cells[0]
jobs._warm_up(cell.method, cell.problem)
before = set(sys.modules)
cell.method.fit(cell.problem.data, cell.problem.splitter, 0)
print(sorted(name for name in set(sys.modules) - before if name.startswith('scipy')))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
