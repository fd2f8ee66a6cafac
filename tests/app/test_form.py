"""From entries to settings: what they can say, and what they cannot."""

import re
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mhbench import UserError
from mhbench.app import form, home
from mhbench.app.form import Form
from mhbench.app.reading import look_at
from mhbench.data.catalogue import catalogue
from mhbench.study.options import Study
from mhbench.words import in_both


def upload(content, name="data.csv"):
    draft = home.incoming()
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(content)
    return home.keep_upload(draft, name)


def test_the_defaults_are_those_of_the_command(here):
    settings = Form({"data": "concrete"}).settings()
    assert form.study_command(settings) == "mhbench compare concrete --out results/concrete"


def test_the_command_and_the_file_hold_what_was_entered(here):
    entries = {"data": "yacht", "optimizers": ["de"], "model": "kelm", "others": "ssa+tent，svr"}
    settings = Form(entries | {"runs": "5", "missing": "-1", "ablate": True}).settings()
    assert form.study_command(settings) == (
        "mhbench compare yacht --methods de,ssa+tent,svr,kelm,linear --model kelm --missing=-1 "
        "--runs 5 --ablate --out results/yacht"
    )
    assert Study.parse(tomllib.loads(form.study_file(settings))) == Study.parse(settings)


@pytest.mark.parametrize(
    "entries",
    [
        {"others": "my.py:My"},
        {"others": "woa+tent,mealpy:OriginalWOA"},
        {"optimizers": ["my.py"]},
        {"model": "my.py:model"},
        {"data": "data.csv"},
        {"data": "results/../data.csv"},
        {"test": "data.csv"},
    ],
)
def test_nothing_can_name_code_or_another_folder(here, entries):
    with pytest.raises(UserError, match=r"Unknown|not in the folder"):
        Form({"data": "yacht"} | entries).settings()


def test_settings_that_the_page_lacks_are_passed_over(here):
    given = {
        "scheduler": "tcp://example.invalid",
        "out": "..",
        "methods": "my.py:My",
        "name": "../../x",
    }
    assert Form({"data": "yacht"} | given).settings() == {
        "datasets": ["yacht"],
        "out": "results/_.._x",
    }


def test_a_target_can_be_no_file(here):
    entered = Form({"data": upload(Path("data.csv").read_bytes()), "target": ["data.csv"]})
    assert look_at(entered).reading.dataset.schema.targets == ("y",)
    assert "target" not in entered.entries


@given(
    st.text()
    | st.sampled_from(["..", "../a", "C:\\a", "CON.csv", "a.py:b", "-x", "a#b", ".uploads"])
)
def test_a_name_is_one_plain_part_of_a_path(given):
    name = home.plain_name(given)
    assert re.fullmatch(r"\w([\w.-]{0,59}\w)?", name)
    assert name.partition(".")[0].lower() != "con"


def test_an_upload_replaces_no_other(here):
    first, second = upload(b"1"), upload(b"2")
    assert (Path(first).read_bytes(), Path(second).read_bytes()) == (b"1", b"2")
    assert upload(b"1") == first


def test_a_column_is_named_plainly_or_by_a_number_that_is_no_other_name(here, table):
    named = table.set_axis(["a, b", "1", "$(x)", "y"], axis="columns")
    seen = look_at(Form({"data": upload(named.to_csv(index=False).encode())}))
    assert [seen.column_key(name) for name in named] == ["01", "1", "3", "y"]


def test_other_settings_get_another_folder_and_more_runs_the_same(here):
    first = Form({"data": "yacht", "budget": "60"})
    (folder := first.folder()).mkdir(parents=True)
    (folder / "study.toml").write_text("first", encoding="utf-8")
    home.note_entries(folder, first.entries)
    assert Form(first.entries | {"runs": "50"}).folder() == folder
    assert Form(first.entries | {"model": "kelm"}).folder().name == "yacht-2"
    (folder / "study.toml").write_text("a command's", encoding="utf-8")
    assert home.entries_of(folder) == {}


def test_a_bad_file_has_the_commands_message_and_keeps_its_columns(here, cli):
    source = upload(pd.DataFrame({"a": range(20), "y": 1}).to_csv(index=False).encode())
    seen = look_at(Form({"data": source}))
    assert cli(f"inspect {source}")[2] == f"Error: {seen.error.message.text('en')}\n"
    assert list(seen.table.columns) == ["a", "y"]


def test_every_setting_and_dataset_has_its_chinese():
    keys = [f"settings.{key}{end}" for key in form.TYPED for end in ("", "_help")]
    assert all(
        in_both(key)["zh"] for key in [*keys, *(f"listing.dataset_{n}" for n in catalogue())]
    )
