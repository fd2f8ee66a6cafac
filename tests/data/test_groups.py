from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mhbench
from mhbench.data import splitters
from mhbench.data.catalogue import catalogue
from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.errors import UserError

SPECIMENS = Path(__file__).with_name("cases") / "specimens.csv"
GROUPS = np.arange(60) // 3


def read(source, **options):
    options = DataOptions.parse(options)
    data = load(source, options)
    return data, splitters.choose(data, options)


def frame(**columns):
    rng = np.random.default_rng(0)
    return pd.DataFrame(columns | {"a": rng.random(60), "y": rng.random(60)})


@pytest.mark.slow
def test_noise_that_specimens_share_is_not_learnt(here):
    def r2(**options):
        settings = {"methods": [{"use": "forest", "trees": 30}], "runs": 2, "figures": "none"}
        return mhbench.compare(SPECIMENS, **settings, explain="none", **options).test_r2.mean()

    assert r2() < 0.1 < 0.9 < r2(group="none")


@pytest.mark.parametrize("name", ["specimen_id", "Patient", "试件编号", "siteID", "Sample No."])
@pytest.mark.parametrize("spell", [lambda g: g + 1, lambda g: f"S-{g}"])
def test_an_identifier_that_repeats_groups_by_default(name, spell):
    data, _ = read(frame(**{name: list(map(spell, GROUPS))}))
    assert (data.schema.group, data.schema.inputs) == (name, ("a",))
    assert list(data.groups) == list(GROUPS)
    assert "--group none" in data.notes[0].message.text("en")


@pytest.mark.parametrize(
    ("spell", "options"),
    [
        (lambda g: f"1101011990030700{g:02}", {}),
        (lambda g: f"{g // 5 + 1}.{g % 5 + 1}", {}),
        (lambda g: 9999 if g == 7 else g, {}),
        (lambda g: f"2020-01-{g + 1:02}", {"group": "specimen_id", "split": "random"}),
    ],
    ids=["long", "dotted", "like a marker", "dates"],
)
def test_a_files_groups_do_not_depend_on_their_spelling(here, spell, options):
    frame(specimen_id=list(map(spell, GROUPS))).to_csv("specimens.csv", index=False)
    assert list(read("specimens.csv", **options)[0].groups) == list(GROUPS)


def test_a_later_origin_that_groups_leave_without_folds_is_refused():
    """The second origin's first fold, rows 25 to 30, holds both sites that come before it."""
    site = np.arange(60)
    site[:21], site[21:25], site[26:28] = 0, 1, (0, 1)
    table = frame(date=pd.date_range("2020", periods=60), site=site)
    read(table, group="site", split="ordered")
    with pytest.raises(UserError, match="51 training rows are too few"):
        read(table, group="site", split="rolling", folds=2)


@pytest.mark.parametrize(
    "columns",
    [{"id": range(60)}, {"Nusselt No.": GROUPS + 0.5}, {"cycle no": GROUPS}, {"age": GROUPS}],
)
def test_other_columns_do_not(columns):
    assert read(frame(**columns))[0].groups is None


def test_no_bundled_set_is_grouped():
    assert [name for name in catalogue() if load(name, DataOptions()).schema.group] == []


def test_a_name_written_once_above_its_rows_and_stray_blanks():
    merged = pd.Series(GROUPS).map("S{}".format).where(np.arange(60) % 3 == 0)
    assert list(read(frame(specimen=merged))[0].groups) == list(GROUPS)
    stray = pd.Series(GROUPS).map("S{}".format).mask(np.isin(np.arange(60), [4, 10]))
    assert len(set(read(frame(specimen=stray))[0].groups)) == 22


def test_any_column_can_be_named_and_then_be_an_input_too():
    assert read(frame(age=GROUPS), group="age")[0].schema.inputs == ("a",)
    assert read(frame(age=GROUPS), group="1", inputs="age,a")[0].schema.inputs == ("age", "a")


def test_dated_groups_keep_time_order_unless_they_span_it():
    dates = pd.date_range("2020-01-01", periods=60)
    assert read(frame(date=dates, site_id=GROUPS))[1].name == "ordered"
    assert read(frame(date=dates, site_id=np.arange(60) % 20))[1].name == "random"


def test_a_test_file_that_shares_groups_is_named():
    table = frame(site_id=GROUPS)
    data, _ = read(table[:50], test=table[50:])
    assert list(data.groups) == list(GROUPS)
    assert any(
        note.warning and "1 test row shares" in note.message.text("en") for note in data.notes
    )
    assert len(set(read(table[:50], test=table[50:][["a", "y"]])[0].groups[50:])) == 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "y"}, "not a target"),
        ({"group": "few"}, "form 4 groups"),
        ({"group": "few", "lags": 2}, "cannot go with `lags`"),
        ({"split": "kfold", "lags": 2}, "split='rolling'"),
        ({"split": "kfold", "folds": 61}, "too few test rows"),
        ({"split": "rolling", "test_size": 4}, "too few test rows"),
        ({"split": "rolling", "test_size": 5}, "each needs 3"),
        ({"test_size": 60}, "leaves none"),
        ({"test_size": 1.5}, "less than 1"),
    ],
)
def test_a_split_that_cannot_be_made(options, message):
    with pytest.raises(UserError, match=message):
        read(frame(few=GROUPS // 5), **options)


@pytest.mark.parametrize("split", ["random", "kfold"])
def test_a_class_that_begins_no_group_is_in_every_test_set(split):
    patient, visit = np.divmod(np.arange(200), 5)
    state = np.where((patient < 5) & (visit >= 2), "relapse", "well")
    x = np.random.default_rng(0).random(200)
    frame = pd.DataFrame({"patient": patient, "x": x, "state": state})
    data, splitter = read(frame, group="patient", split=split)
    for run in range(1, 31):
        assert (state[splitter.outer(data, run, seed=0)[1]] == "relapse").sum() == 3
