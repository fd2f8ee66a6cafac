"""Optimizer functions of the six usual arguments, in MATLAB and in Python."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mhbench
from mhbench import UserError, minimize
from mhbench.methods.parsing import optimizer_of, parse
from mhbench.optimizers.published import channel, interpreter, programs
from mhbench.optimizers.published.function import Call, order_of

needs_octave = pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
HEAD = "function [best, where, curve] = ALG(N, T, lb, ub, dim, fobj)\n"
DRAW = "lb + rand(1, dim) .* (ub - lb)"
LOOP = f"for t = 1:T\n for i = 1:N\n  fobj({DRAW});\n end\nend\n"
PYTHON = """
    import numpy as np

    def alg(pop, max_iter, lb, ub, dim, fobj):
        np.random.seed(1)
        print("so much progress")
        for _ in range(pop * max_iter):
            fobj(np.random.uniform(lb, ub, dim))
        return -1e9, None
"""


@pytest.fixture
def matlab(write):
    """Write ALG.m with this body."""

    def file(body=LOOP, name="ALG.m"):
        Path(name).parent.mkdir(exist_ok=True)
        write(name, HEAD + body + "best = -1e9;\nend\n")
        return name

    return file


@pytest.fixture(params=["python", pytest.param("matlab", marks=needs_octave)])
def published(request, write, matlab):
    if request.param == "matlab":
        return matlab(f"rand('state', 1); rng(1);\n{LOOP}")
    write("alg.py", PYTHON)
    return "alg.py:alg"


def points_of(spec, lower=(-3, -3), upper=3, **options):
    seen = []

    def record(x):
        seen.append(x)
        return x.sum(axis=1)

    minimize(spec, record, lower, upper, **options)
    return np.concatenate(seen)


def octaves():
    found = psutil.process_iter(["cmdline", "cwd", "status"])
    ours = (each for each in found if str(Path.cwd()) in (each.info["cwd"] or ""))
    return [each for each in ours if "mhbench_serve" in (each.info["cmdline"] or ())]


def test_it_is_seeded_spends_the_budget_and_gets_the_best_that_it_evaluated(published, trace):
    (first, result), again, other = (trace(published, budget=77, seed=s) for s in (1, 1, 2))
    assert len(first) == result.evaluations == 77
    assert np.array_equal(first, again[0]) and not np.isin(first, other[0]).any()
    values = ((first - np.sin(np.arange(5) + 1)) ** 2).sum(axis=1)
    assert (result.fitness, result.x.tolist()) == (values.min(), first[values.argmin()].tolist())


def test_its_own_generator_follows_the_run_but_that_of_the_objective_does_not():
    def alg(N, T, lb, ub, dim, fobj):
        for point in np.random.default_rng(42).uniform(lb, ub, (N * T, dim)):
            fobj(point)

    first, again, other = (points_of(alg, budget=60, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.isin(first, other).any()
    found = minimize(alg, lambda x: np.random.default_rng(7).random(len(x)), [0], 1, budget=5)
    assert found.fitness == np.random.default_rng(7).random()


@pytest.mark.slow
def test_it_passes_the_checks_but_for_being_a_random_search(published):
    status = mhbench.check(published).set_index("check").status
    assert status[status == "FAIL"].index.tolist() == ["Beats random search"]


@given(st.permutations(["SearchAgents_no", "Max_iter", "lb", "ub", "dim", "fobj"]))
def test_arguments_are_known_by_their_names(names):
    roles = dict(
        zip(["SearchAgents_no", "Max_iter", "lb", "ub", "dim", "fobj"], Call._fields, strict=True)
    )
    assert order_of("ALG", names) == tuple(roles[name] for name in names)


@given(start=st.integers(0, 3), phases=st.integers(1, 3), budget=st.integers(200, 600))
def test_the_schedule_spans_the_budget_whatever_an_iteration_costs(start, phases, budget):
    def alg(N, T, lb, ub, dim, fobj):
        for t in [0] * start + [t + 1 for t in range(T) for _ in range(phases)]:
            for _ in range(N):
                fobj([t / T, 0])

    progress = points_of({"use": alg, "population_size": 10}, (0, 0), 1, budget=budget)[:, 0]
    assert (np.diff(progress) >= 0).all() and progress[-1] == 1


def test_the_schedule_leaves_room_for_an_improvement(write):
    write("a.py", "def a(N, T, lb, ub, dim, f):\n for t in range(N * T): f([t / N / T, 0.5])")
    own = points_of("a.py:a+golden", (0, 0), 1, budget=1200)[::2, 0]
    assert own.tolist() == pytest.approx(np.arange(600) / 600)


@pytest.mark.parametrize("bounds", ["lb.copy()[0]", "lb.append(0)", "assert type(lb) is not list"])
def test_python_gets_its_bounds_in_a_form_that_it_can_use(write, bounds):
    write("alg.py", PYTHON.replace('print("so much progress")', f"{bounds}; lb = -3"))
    assert len(points_of("alg.py:alg", budget=50)) == 50


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1;", "is a script"),
        ("function f = ALG(a, b)\nend", r"takes \(a, b\)"),
        ("function f = ALG(fobj, a, b, c, e, g)\nend", "not clear which is which"),
    ],
)
def test_another_kind_of_file_is_refused(write, text, message):
    write("ALG.m", text)
    with pytest.raises(UserError, match=message):
        parse("ALG.m", {})


def test_without_a_program_the_message_says_what_to_install(matlab, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(programs, "INSTALLED", dict.fromkeys(programs.INSTALLED, ()))
    with pytest.raises(UserError, match=r"octave\.org"):
        parse(matlab(), {})
    with pytest.raises(UserError, match=r"type this: ALG\.m"):
        parse("alg", {})


@needs_octave
class TestInOctave:
    def test_numbers_pass_exactly_both_ways(self, matlab):
        spec = matlab(
            "x = [pi / 7, -1e-300];\nfor k = 1:N * T\n x = [fobj(x) / 3, 10 * eps];\nend\n"
        )
        points = points_of(spec, budget=5)
        assert points[0].tolist() == [np.pi / 7, -1e-300]
        assert points[1:, 0].tolist() == (points[:-1].sum(axis=1) / 3).tolist()

    def test_a_stray_point_is_evaluated_within_the_bounds(self, matlab):
        spec = matlab("for t = 1:T\n fobj([9; -Inf]); fobj([1 + 2i, NaN]);\nend\n")
        (outside, (real, drawn)) = points_of(spec, budget=2)
        assert outside.tolist() == [3, -3] and real == 1 and -3 < drawn < 3

    def test_gbk_a_chinese_path_printing_and_plots(self, matlab, capfd):
        noise = (
            "disp('迭代'); fprintf(2, '误差\\n'); x = 1\nfigure; plot(1:3); pause; warning('w');\n"
        )
        spec = matlab(f"% 北方苍鹰优化算法\n{noise}{LOOP}", "我的 算法/I-改进.m")
        expected = points_of(matlab(), budget=40)
        Path(spec).write_bytes(Path(spec).read_text("utf-8").replace("\n", "\r\n").encode("gbk"))
        assert np.array_equal(points_of(spec, budget=40), expected)
        assert capfd.readouterr() == ("", "")

    def test_each_folder_has_its_own_helpers_and_an_edit_changes_the_key(self, matlab, write):
        def key(folder):
            return parse(f"{folder}/ALG.m-kelm+cauchy", {}).fingerprint

        for folder, value in ("a", 1), ("b", 2):
            matlab("for k = 1:N * T, fobj(initialization(dim)); end\n", f"{folder}/ALG.m")
            write(f"{folder}/initialization.m", "function x = initialization(d)\nx = deep + [0 0];")
            write(f"{folder}/deep.m", f"function x = deep\nx = {value};")
        assert [points_of(f"{f}/ALG.m", budget=1)[0, 0] for f in "aba"] == [1, 2, 1]
        before = key("a")
        write("a/main.m", "ALG(30, 500, -1, 1, 2, @sum)")
        assert key("a") == before
        write("a/deep.m", "function x = deep\nx = 2.5;")
        assert key("a") != before and points_of("a/ALG.m", budget=1)[0, 0] == 2.5

    def test_one_octave_serves_many_runs_and_none_remembers_another(self, matlab):
        state = "global g; persistent p\ng = [g 1]; p = [p 1];\n"
        spec = matlab(f"{state}for k = 1:N * T, fobj([numel(g) + numel(p), getpid / 1e9]); end\n")
        first, second = (points_of(spec, budget=1, seed=seed) for seed in (1, 2))
        assert first[0, 0] == 2 and np.array_equal(first, second)

    @pytest.mark.slow
    def test_a_function_that_catches_every_error_is_still_ended(self, matlab):
        spec = matlab(f"while true\n try, fobj({DRAW}); catch, end\nend\n")
        assert len(points_of(spec, budget=20)) == 20

    @pytest.mark.parametrize(
        ("body", "message"),
        [
            ("x = 1;\nx(5)\n", r"out of bound.*ALG\.m, line 3"),
            ("helper();\n", r"boom.*helper\.m, line 2"),
            ("Levy(dim)\n", r"put Levy\.m beside.*ALG\.m, line 2"),
            ("fobj(zeros(N, dim));\n", r"one point of 2 numbers.*ALG\.m, line 2"),
            ("x = 1;\nx = (;\n", r"line 3 of file ALG\.m"),
            ("input('go?');\n", "cannot be answered"),
            ("exit\n", "ended during the search"),
            ("", "without evaluating"),
        ],
    )
    def test_an_error_names_its_cause_and_place(self, matlab, write, body, message):
        write("helper.m", "function helper\nerror('boom');")
        with pytest.raises(UserError, match=message):
            points_of(matlab(body))
        assert len(points_of(matlab(), budget=5)) == 5

    @pytest.mark.parametrize(
        ("draw", "law"),
        [
            ("normrnd(1, 2, 1, dim)", stats.norm(1, 2)),
            ("random('Normal', 0, 3, [1 dim])", stats.norm(0, 3)),
            ("unifrnd(-[1 1], 2)", stats.uniform(-1, 3)),
            ("trnd(3, 1, dim)", stats.t(3)),
            ("normr(randn(1, dim))", stats.arcsine(-1, 2)),
        ],
    )
    def test_the_usual_toolbox_functions(self, matlab, draw, law):
        spec = matlab(f"for k = 1:N * T, fobj({draw}); end\n")
        drawn = points_of(spec, (-1e6, -1e6), 1e6, budget=1500)
        assert stats.kstest(drawn[:, 1], law.cdf).pvalue > 0.01

    @pytest.mark.slow
    def test_a_study_on_data_repeats_and_its_report_runs_nothing(self, matlab, here, cli):
        mark = (here / "ran").as_posix()
        spec = matlab(f"fclose(fopen('{mark}', 'w'));\n{LOOP}")
        line = f"compare data.csv --methods {spec},{spec}-kelm+tdist --runs 2 --budget 40"
        assert cli(f"{line} --figures none --out out")[0] == 0
        assert cli("run out/study.toml --out again --jobs 1")[0] == 0
        first, again = (pd.read_csv(f"{out}/runs.csv") for out in ("out", "again"))
        assert first.test_rmse.equals(again.test_rmse) and set(first.evaluations) == {40}
        paper = Path("out/paper.tex").read_text("utf-8")
        assert "ALG+tdist-KELM" in paper and "ran in Octave" in paper
        Path(mark).unlink()
        assert cli("report out --figures shap")[0] == 0
        assert cli(f"fit out --method {spec} --run 1 --out kept")[0] == 0
        assert not Path(mark).exists()

    @pytest.mark.slow
    @pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
    def test_the_channel_for_matlab_with_octave_in_its_place(self, matlab, write, monkeypatch):
        expected = points_of(matlab(), budget=50)
        write("matlab", '#!/bin/sh\nexec octave-cli --norc --quiet --eval "$3"\n')
        Path("matlab").chmod(0o755)
        monkeypatch.setenv("JAVA_HOME", str(Path(shutil.which("java")).resolve().parents[1]))
        monkeypatch.setenv(programs.VARIABLE, str(Path("matlab").resolve()))
        if subprocess.call(["octave-cli", "--eval", "javaObject('java.lang.Object');"]):
            pytest.skip("needs an Octave with Java")
        points = points_of("ALG.m", budget=50)
        assert "MATLAB" in optimizer_of("ALG.m").description["en"]
        assert points.shape == expected.shape and np.array_equal(
            points, points_of("ALG.m", budget=50)
        )
        interpreter.close()

    @pytest.mark.slow
    @pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
    @pytest.mark.parametrize("ending", ["timeout", signal.SIGINT, signal.SIGTERM])
    def test_a_hang_leaves_no_process_and_no_folder(self, matlab, ending):
        with tempfile.TemporaryDirectory(dir=".") as temporary:
            line = f"-m mhbench compare sphere --runs 2 --methods {matlab('while true, end;')}"
            line += " --timeout 3" if ending == "timeout" else ""
            env = os.environ | {"TMPDIR": str(Path(temporary).resolve())}
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
            with subprocess.Popen([sys.executable, *line.split()], env=env, **pipes) as process:
                wait_until(octaves)
                if ending != "timeout":
                    process.send_signal(ending)
                output = process.communicate()[0]
            assert "Traceback" not in output and (ending != "timeout" or "--timeout" in output)
            wait_until(lambda: not octaves() and not list(Path(temporary).glob("mhbench-*")))


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@given(numbers=st.binary(max_size=40), cut=st.integers(1, 9), windows=st.booleans())
def test_numbers_arrive_whole_among_printed_text_and_through_a_windows_stream(
    numbers, cut, windows
):
    sent = b"".join(b"noise\n" + channel.MARK + each + channel.MARK for each in (b"\n", numbers))
    sent = sent.replace(b"\n", b"\r\n") if windows else sent
    pieces = (sent[start : start + cut] for start in range(0, len(sent), cut))

    class Replayed(channel.Channel):
        def _guarded(self):
            self._open.callback(self.folder.rmdir)

        def _by_pipes(self, path):
            self._read = lambda size: next(pieces)

    with closing(Replayed(programs.Program("", "Octave"), [])) as replayed:
        assert replayed.receive() == numbers
