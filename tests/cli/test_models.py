"""fit, predict and export."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mhbench
from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.study import store

QUICK = {"budget": 40, "runs": 1}
KINDS = {
    "elm": ("woa", {}),
    "kernel": ("ssa-kelm", {}),
    "gradient": ({"use": "gradient", "steps": 3}, {}),
    "refined": ("pso+refine", {"fitness": "holdout", "hidden": 4}),
    "classes": ("woa", {"target": "kind"}),
    "kernel_classes": ("kelm", {"target": "kind", "kernel": "polynomial"}),
    "targets": ("woa", {"target": "y,b", "activation": "relu", "scaling": "standard"}),
    "skewed": ("woa", {"skew": "always", "scaling": "symmetric"}),
    "constant": ("woa", {"target": "y,fixed,b"}),
    "series": ("woa-kelm", {"lags": 3, "changes": "yes"}),
    "persistence": ("persistence", {"lags": 2}),
    **{name: (name, {}) for name in ("linear", "svr", "mlp", "forest", "boosting")},
}


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """A folder with a model of every kind, and each one's rows and predictions before saving."""
    folder, rng = tmp_path_factory.mktemp("models"), np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(1, 5, (60, 2)), columns=["a", "b"])
    frame = frame.assign(high=np.exp(2 * frame.a), low=-np.exp(2 * frame.b))
    frame = frame.assign(kind=np.where(frame.a > 3, "高", "低"), y=frame.a**2 + frame.b)
    frame.insert(2, "fixed", 7)
    frame.loc[7, "a"] = np.nan
    frame.to_csv(folder / "data.csv", index=False, encoding="utf-8")
    found = {}
    for name, (method, settings) in KINDS.items():
        model = mhbench.fit(frame, method, out=folder / name, **settings, **QUICK).model
        reading = {k: v for k, v in settings.items() if k in DataOptions.model_fields}
        x = load(frame, DataOptions.parse(reading)).x
        levels_from_one = x + [bool(column.levels) for column in model.schema.columns]
        assert name != "skewed" or set(np.sign(model.preparation.bend)) == {-1, 0, 1}
        predicted = model.predict(x)
        if name == "constant":  # in the file's order: b, fixed, y
            predicted = np.c_[predicted[:, 1], np.full(len(x), 7), predicted[:, 0]]
        found[name] = levels_from_one, predicted, model.schema.classes
    return folder, found


def test_a_new_process_reproduces_every_kind_of_model(fitted):
    folder, found = fitted
    script = (
        "import sys; from mhbench.cli import main; "
        "sys.exit(any(main(['predict', m, 'data.csv', '--out', m + '.csv']) for m in sys.argv[1:]))"
    )
    subprocess.run([sys.executable, "-c", script, *KINDS], cwd=folder, check=True)
    for name, (_, expected, classes) in found.items():
        written = pd.read_csv(folder / f"{name}.csv", encoding="utf-8-sig")
        assert len(written) == 60
        predicted = written.iloc[-len(expected) :, -expected.shape[1] :].to_numpy()
        if classes:
            assert_array_equal(predicted, np.array(classes)[expected.astype(int)])
        else:
            assert_allclose(predicted, expected, rtol=1e-9)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_octave_reproduces_the_predictions(fitted, cli, monkeypatch):
    folder, found = fitted
    monkeypatch.chdir(folder)
    names, lines = [name for name in KINDS if name not in ("forest", "boosting")], []
    for name in names:
        assert cli(f"export {name} --out {name}.mat")[0] == 0
        np.savetxt(f"{name}.in", found[name][0])
        lines += [f"clear; load {name}.mat; raw = load('{name}.in'); eval(script);"]
        lines += [f"save -ascii -double {name}.out prediction;"]
    subprocess.run(["octave-cli", "--eval", "\n".join(lines)], check=True)
    for name in names:
        _, expected, classes = found[name]
        assert_allclose(np.loadtxt(f"{name}.out", ndmin=2) - bool(classes), expected, rtol=1e-8)
    assert "has no weights" in cli("export forest --out forest.mat")[2]


def test_fit_estimates_on_unseen_rows_and_ranks_the_inputs(here, cli, table):
    status, output, _ = cli("fit data.csv --budget 60 --hidden 12 --out kept.model")
    assert status == 0
    assert "never saw" in output
    assert list(pd.read_csv("kept.model-importance.csv").input) == ["a", "b", "noise"]
    assert Path("kept.model-importance.png").is_file()
    pure_noise = table.assign(y=np.random.default_rng(1).normal(size=80))
    assert mhbench.fit(pure_noise, out="m", hidden=20, budget=600).scores.test_r2.mean() < 0


@pytest.mark.slow
def test_a_fit_is_the_same_on_any_number_of_threads(here):
    for method in "woa", "woa-kelm", "gradient":
        for jobs in 1, 3:
            mhbench.fit("data.csv", method, out=f"m{jobs}", jobs=jobs, **QUICK)
        assert mhbench.predict("m1", "data.csv").equals(mhbench.predict("m3", "data.csv"))


def test_predict_matches_by_name_keeps_rows_and_marks_extrapolation(here, cli, table):
    mhbench.fit("data.csv", out="m", **QUICK)
    usual = mhbench.predict("m", "data.csv").prediction
    new = table[["noise", "b", "a"]].assign(remark="=1+1")
    new.loc[3, "b"] = 99
    new.to_csv("new.csv", index=False)
    assert cli("predict m new.csv --out p.xlsx")[0] == 0
    written = pd.read_excel("p.xlsx", engine="openpyxl")
    assert list(written) == [*new, "outside_training_range", "prediction"]
    assert written.outside_training_range.dropna().to_dict() == {3: "b"}
    assert_allclose(written.prediction.drop(3), usual.drop(3))
    assert (written.remark == "=1+1").all()
    table.iloc[:, :3].to_csv("bare.csv", index=False, header=False)
    assert_allclose(mhbench.predict("m", "bare.csv").prediction, usual)
    table[["a", "noise"]].to_csv("short.csv", index=False)
    assert "no column 'b'" in cli("predict m short.csv --out p.csv")[2]


def test_a_row_with_only_a_name_keeps_its_place(here, cli, table):
    mhbench.fit(table.rename(columns={"a": "=1+1"}), out="m", **QUICK)
    rows = [
        "S1,,,",
        "S2,2,2,2",
        "S3,,,",
        "1e3,2,,",
        "S5,3,3,3",
        "S6,4,4,4",
        "S7,,,",
        "",
        "Source: us",
    ]
    Path("new.csv").write_text("\n".join(["id,=1+1,b,noise", *rows]), encoding="utf-8")
    assert cli("predict m new.csv --out p.csv")[0] == 0
    written = mhbench.predict("m", "p.csv")
    assert list(written.id) == ["S1", "S2", "S3", "1e3", "S5", "S6", "S7"]
    assert list(written.prediction.notna()) == [False, True, False, True, True, True, False]


def test_predictions_keep_a_frames_index(here, table):
    shuffled = table.sample(frac=1, random_state=0)
    kept = mhbench.fit(table, out="m", **QUICK)
    assert mhbench.predict(kept, shuffled).sort_index().prediction.tolist() == pytest.approx(
        mhbench.predict("m", table).prediction.tolist()
    )


def test_a_series_is_continued_past_its_end(here):
    slip = np.cumsum(5 + 3 * np.sin(np.arange(66) * np.pi / 6))
    series = pd.DataFrame(
        {"date": pd.date_range("2015-01-01", periods=66, freq="MS"), "slip": slip}
    )
    mhbench.fit(series[:60], "linear", out="m", lags=4, runs=1)
    ahead = mhbench.predict("m", series[:60], steps=6)
    assert list(ahead.date) == list(series.date[60:])
    assert_allclose(ahead.prediction, slip[60:], atol=1e-3)


@pytest.mark.parametrize("method", ["woa", "kelm", "linear"])
def test_a_finished_run_is_kept_as_it_was(here, cli, method):
    mhbench.compare("data.csv", methods=method, runs=2, budget=40, figures="none", jobs=2)
    assert cli(f"fit results/data --method {method} --run 2 --out m")[0] == 0
    expected = store.read(Path("results/data")).record("data", method, 2)["predicted"][:, 0]
    assert_allclose(mhbench.predict("m", "data.csv").prediction, expected)


def test_nothing_is_overwritten_by_mistake_or_by_halves(here, cli, monkeypatch):
    mhbench.fit("data.csv", "elm", out="m", **QUICK)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cli("predict m data.csv --out data.csv")[0] == 2
    assert cli("predict m data.csv#sheet --out data.csv")[0] == 2
    for home in "HOME", "USERPROFILE":
        monkeypatch.setenv(home, str(here))
    assert cli("predict m ~/data.csv --out ~/data.csv")[0] == 2
    assert cli("fit yacht --out data.csv")[0] == 2
    assert cli("export m --out data.csv")[0] == 2

    def disk_full(path, content):
        path.touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", disk_full)
    assert "the disk is full" in cli("fit data.csv --method linear --out m")[2]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


class Payload:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_a_model_file_never_runs_code(here, cli):
    np.savez("bad.npz", header=np.array(Payload()))
    for model in "bad.npz", "data.csv":
        assert "is not a model" in cli(f"predict {model} data.csv --out p.csv")[2]
    assert not Path("ran").exists()
