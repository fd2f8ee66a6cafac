"""From entries to settings: what they can say, and what they cannot."""

import json
import re
import shlex
import subprocess
import tomllib
from hashlib import sha256
from pathlib import Path
from shutil import which

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mhbench import UserError
from mhbench.app import differences, form, home, moving, noted, recipe, starting
from mhbench.app.form import Form
from mhbench.app.naming import as_refusal, on_page
from mhbench.app.offers import offers_in
from mhbench.app.reading import look_at, settings_of
from mhbench.app.tidying import tidied
from mhbench.data.catalogue import catalogue
from mhbench.study.options import Study
from mhbench.words import Wording, in_both


def upload(content, name="data.csv"):
    draft = home.incoming()
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(content)
    return home.keep_upload(draft, name)


def uploaded(frame, name="data.csv"):
    return upload(frame.to_csv(index=False).encode(), name)


def workbook(**sheets):
    with pd.ExcelWriter("book.xlsx") as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return upload(Path("book.xlsx").read_bytes(), "book.xlsx")


def settings(**entries):
    return starting.prepare(Form(entries)).note.settings


def moved(entered, **wanted):
    move = moving.to(entered, **wanted)
    return entered.changed(**move.changes), [on_page(each, "en") for each in move.lapsed]


def schema(entered):
    return look_at(entered).reading.dataset.schema


def test_the_defaults_are_those_of_the_command(here):
    line = recipe.study_command(settings(data="concrete"))
    assert line == "mhbench compare concrete --out results/concrete"


def test_the_command_and_the_file_hold_what_was_entered(here):
    entries = {"data": "yacht", "optimizers": ["de"], "model": "kelm", "others": "SSA + tent、svr"}
    found = settings(**entries, runs="５", missing="-1", ablate=True)
    assert recipe.study_command(found) == (
        'mhbench compare yacht --methods "de,ssa+tent,svr,kelm,linear" --model kelm --missing=-1 '
        "--runs 5 --ablate --out results/yacht"
    )
    assert Study.parse(tomllib.loads(recipe.study_file(found))) == Study.parse(found)


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("test_size", "30%", "0.3"),
        ("test_size", "0，25", "0.25"),
        ("interval", "９５ ％", "0.95"),
        ("runs", " １０ ", "10"),
        ("budget", "3,000", "3000"),
        ("budget", "100d", "100D"),
        ("activation", "Sigmoid、ReLU", "sigmoid,relu"),
        ("hidden", "20 40；Auto", "20,40,auto"),
        ("range", "b3：h20", "B3:H20"),
        ("missing", "N/A、No Data", "N/A,No Data"),
    ],
)
def test_a_field_takes_what_people_type(key, typed, meant):
    assert tidied(key, typed) == meant
    Study.parse({key: meant})


def test_a_method_is_put_together_from_its_parts(here):
    built = [
        {"decomposition": "vmd", "optimizer": "ssa", "model": "kelm", "improvements": ["tent"]},
        {"decomposition": "vmd", "optimizer": ""},
    ]
    entered = Form({"data": "seattle_weather", "series": True, "optimizers": [], "built": built})
    assert [*starting.prepare(entered).outlook.labels.values()][:2] == [
        "VMD-SSA+tent-KELM",
        "VMD-ELM",
    ]


def test_a_built_method_comes_first_and_so_is_the_reference():
    built = [{"optimizer": "woa", "improvements": ["tent"]}]
    entered = Form({"on_functions": True, "optimizers": ["pso", "woa"], "built": built})
    assert entered.methods() == ["woa+tent", "pso", "woa"]


def test_a_decomposition_typed_alone_is_explained(here):
    with pytest.raises(UserError, match="as in vmd-ssa"):
        settings(data="yacht", others="VMD")


def test_a_hidden_field_has_no_effect(here):
    entries = {"data": "yacht", "functions": ["sphere"], "lags": "3", "dim": "5", "hidden": "7"}
    assert settings(**entries).keys() == {"datasets", "hidden", "out"}
    expected = {"datasets": ["sphere"], "dim": "5", "out": "results/sphere"}
    assert settings(**entries, on_functions=True) == expected


def test_choices_follow_their_columns_into_a_corrected_file(here, table):
    table = table.rename(columns={"b": "Strength (MPa)", "noise": "c"})
    entries = {
        "target": ["Strength (MPa)"],
        "inputs": {"a": False, "c": False},
        "kind": "regression",
    }
    entered = Form(entries | {"data": uploaded(table), "range": "A1:D31"})
    table.insert(0, "new", np.cos(np.arange(80) ** 2))
    after, lapsed = moved(entered, data=uploaded(table.drop(columns="c"), "other.csv"))
    assert (schema(after).targets, schema(after).inputs) == (("Strength (MPa)",), ("new", "y"))
    assert (len(look_at(after).table), after.get("kind")) == (80, "regression")
    assert lapsed == ["“Inputs: c” no longer applies.", "“Cells: A1:D31” no longer applies."]


def test_a_time_that_is_no_input_anyway_still_orders_the_rows(here, table):
    table.insert(0, "date", pd.date_range("2020-01-01", periods=80))
    assert schema(Form({"data": uploaded(table), "inputs": {"date": False}})).time == "date"


def test_another_table_takes_nothing_of_the_last(here, table):
    entries = {"target": ["a", "b"], "several": True, "series": True, "lags": "3", "runs": "4"}
    after, lapsed = moved(Form(entries | {"data": uploaded(table)}), data="yacht")
    assert after.entries == {"data": "yacht", "runs": "4"}
    assert len(lapsed) == 4


def test_a_column_with_no_name_is_not_followed_by_its_place(here, table):
    def bare(frame):
        return upload(frame.to_csv(index=False, header=False).encode())

    entered = Form({"data": bare(table), "target": ["column 2"]})
    table.insert(0, "new", np.cos(np.arange(80) ** 2))
    assert moved(entered, data=bare(table))[1] == ["“Target: column 2” no longer applies."]


def test_a_sheet_is_followed_by_name_and_a_range_stays_behind(here, table):
    entered = Form({"data": workbook(one=table, two=table[:60]), "range": "A1:D31"})
    assert "Only the cells A1:D31" in str(look_at(entered).reading.dataset.notes[-1].message)
    entered, lapsed = moved(entered, sheet="two")
    assert (len(look_at(entered).table), len(lapsed)) == (60, 1)
    entered, lapsed = moved(entered, data=workbook(two=table[:50], one=table))
    assert (len(look_at(entered).table), lapsed) == (50, [])
    assert moved(entered, data=workbook(one=table))[1] == ["“Sheet: two” no longer applies."]


def test_a_refusal_offers_the_ranges_of_both_tables(here, table):
    second = table[:40].set_axis([*"pqrs"], axis="columns")
    text = table.to_csv(index=False) + "\n" + second.to_csv(index=False)
    seen = look_at(entered := Form({"data": upload(text.encode())}))
    offers = offers_in(seen.error.message, entered, seen)
    assert [len(look_at(entered.changed(**each.changes)).table) for each in offers] == [80, 40]


def test_a_refusal_names_its_field(here):
    with pytest.raises(UserError) as refusal:
        settings(data="yacht", others="wao")
    assert as_refusal(refusal.value.message, "zh").startswith("“方法”：")


@pytest.mark.parametrize(
    "entries",
    [
        {"others": "my.py:My"},
        {"others": "NGO.m-kelm"},
        {"others": "sca"},
        {"others": "woa+tent,mealpy:OriginalWOA"},
        {"optimizers": ["my.py"]},
        {"model": "my.py:model"},
        {"data": "data.csv"},
        {"data": "results/../data.csv"},
        {"test": "data.csv"},
        {"on_functions": True, "functions": ["my.py:f"]},
        {"built": [{"optimizer": "my.py:My"}]},
    ],
)
def test_nothing_can_name_code_or_another_folder(here, entries):
    with pytest.raises(UserError, match=r"Unknown|not in the folder|only built-in"):
        settings(**{"data": "yacht"} | entries)


def test_the_inputs_margin_the_intercept_and_a_target_fitness_can_be_entered(here):
    entered = settings(data="yacht", clip="none", intercept="none", target_fitness="0.5")
    study = Study.parse(entered)
    assert (study.clip, study.intercept, study.target_fitness) == ("none", "none", 0.5)


def test_settings_that_the_page_lacks_are_passed_over(here):
    given = {
        "scheduler": "tcp://example.invalid",
        "out": "..",
        "methods": "my.py:My",
        "name": "../../x",
    }
    assert settings(data="yacht", **given) == {
        "datasets": ["yacht"],
        "out": "results/_.._x",
    }


def test_a_target_can_be_no_file(here):
    entered = Form({"data": upload(Path("data.csv").read_bytes()), "target": ["data.csv"]})
    with pytest.raises(UserError, match=r"does not have 'data\.csv'"):
        settings_of(entered, look_at(entered))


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


@pytest.mark.skipif(not which("bash"), reason="needs bash")
def test_the_command_reaches_a_program_unchanged_through_a_shell(here, table):
    names = ["降雨量(mm)", "a & b's", "50%!", "y"]
    source = uploaded(table.set_axis(names, axis="columns"))
    entries = {"target": names[:1], "inputs": dict.fromkeys(names[1:3], False)}
    line = recipe.study_command(settings(data=source, **entries))
    passed = subprocess.check_output(["bash"], input=f"printf '%s\\n' {line}".encode())
    assert passed.decode().splitlines() == shlex.split(line)
    assert '--target "降雨量(mm)" --drop "a & b\'s,3"' in line
    assert recipe.command("run", "results/$HOME/study.toml") is None


def note(entries):
    ready = starting.prepare(Form(entries))
    noted.write(ready.folder, ready.note)
    return ready


def test_only_the_same_study_gets_the_same_folder(here):
    first = note({"data": "yacht", "budget": "60"})
    assert settings(data="yacht", budget="６０", runs="30", jobs="1")["out"] == "results/yacht"
    assert settings(data="yacht", budget="60", runs="3")["out"] == "results/yacht-2"
    (first.folder / "study.toml").write_text("a command's", encoding="utf-8")
    assert noted.read(first.folder) is None


def test_a_named_study_that_differs_says_how(here):
    first = note({"data": "yacht", "budget": "60"})
    first.folder.rename("results/my study")
    entries = {"data": "yacht", "seed": "7", "optimizers": ["gwo", "woa", "ssa", "pso", "random"]}
    second = starting.prepare(Form(entries | {"name": "my study", "labels": "woa=Ours"}))
    assert (second.folder, second.replaces) == (Path("results/my study"), True)
    assert list(differences.described(first.note, second.note, Wording("en"))) == [
        "Added: GWO-ELM",
        "Removed: GA-ELM",
        "Evaluations per run: 60 → the default",
        "Random seed: 0 → 7",
        "Shown names: the default → woa=Ours",
    ]


def test_the_note_of_the_first_page_is_read_by_name(here, table):
    source = workbook(**{"one": table, "sheet two": table, "sheet three": table[:30]})
    entries = {"data": source, "sheet": "2", "test": f"{source}#3", "target": ["2"], "drop": ["a"]}
    (folder := Path("results/old")).mkdir()
    (folder / "study.toml").write_bytes(b"old")
    stored = {"entries": entries | {"page_lang": "en"}, "study": sha256(b"old").hexdigest()}
    (folder / ".page.json").write_text(json.dumps(stored), encoding="utf-8")
    assert noted.read(folder).form.entries == {
        "data": source,
        "sheet": "sheet two",
        "test_sheet": "sheet three",
        "target": ["b"],
        "group": "auto",
        "inputs": {"a": False},
    }


def test_a_bad_file_has_the_commands_message_and_keeps_its_columns(here, cli):
    source = upload(pd.DataFrame({"a": range(20), "y": 1}).to_csv(index=False).encode())
    seen = look_at(Form({"data": source}))
    assert cli(f"inspect {source}")[2] == f"Error: {seen.error.message.text('en')}\n"
    assert list(seen.table.columns) == ["a", "y"]


def test_every_setting_and_dataset_has_its_chinese():
    keys = [f"settings.{key}{end}" for key in form.FIELDS for end in ("", "_help")]
    assert all(
        in_both(key)["zh"] for key in [*keys, *(f"listing.dataset_{n}" for n in catalogue())]
    )


def test_no_field_explains_itself_with_a_flag():
    helps = [Study.model_fields[key].description for key in form.FIELDS]
    helps += [in_both(f"settings.{key}_help")["zh"] for key in form.FIELDS]
    assert [text for text in helps if "--" in text] == []
