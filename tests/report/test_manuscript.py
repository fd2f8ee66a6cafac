"""A manuscript's names, its summary, its references, and tables that fit its page."""

import re
from pathlib import Path

import docx
import pandas as pd
import pytest

import mhbench
from mhbench.app.tidying import tidied
from mhbench.data.reading import labels
from mhbench.errors import UserError
from mhbench.report.parts.cells import Number
from mhbench.report.parts.table import Column, Table, named
from mhbench.words.bibliography import source

STUDY = "--methods woa,random,elm,linear --runs 8 --budget 40 --hidden 6 --jobs 1 --figures none"
LABELS = {"fly_ash": "粉煤灰 (kg/m³)", "woa": "Ours"}


def paragraphs(folder):
    return [each.text for each in docx.Document(Path(folder, "paper.docx")).paragraphs]


@pytest.fixture
def study(here, cli, table):
    table.set_axis(["fly_ash", "b", "noise", "fc(MPa)"], axis=1).to_csv("mix_v2.csv", index=False)
    assert cli(f"compare mix_v2.csv {STUDY} --out out")[0] == 0
    return pd.read_csv("out/runs.csv")


def test_the_prose_has_units_and_no_code_names_and_its_numbers_are_the_runs(study):
    title, heading, abstract, keywords, *rest = paragraphs("out")
    assert (title, heading) == ("A comparison of 4 methods for predicting fc", "Abstract")
    assert keywords.startswith("Keywords: fc; regression; extreme learning machine")
    text = " ".join([abstract, *rest])
    assert "fly ash" in text and not re.search(r"fly_ash|mix.v2|--\w|if any", text)

    means = study.groupby("method")[["train_rmse", "test_rmse"]].mean().sort_values("test_rmse")
    train, test = means.iloc[0]
    conclusions = " ".join(rest[rest.index("4  Conclusions") :])
    assert f"({test:#.4g} MPa)" in abstract and f"({test:#.4g} MPa)" in conclusions
    assert f"was {train:#.4g} MPa on its training samples" in conclusions
    plain = means.test_rmse.iloc[1:].filter(regex="^(elm|linear)$").iloc[0]
    assert f"was {100 * (1 - test / plain):#.3g}% lower than" in abstract


def test_a_title_and_labels_need_no_new_run(study, cli):
    given = "fly_ash=FA (kg/m³); fc=strength; woa=Ours; mix_v2=Site A; nope=x"
    status, printed, _ = cli(f'report out --title "50% & more" --labels "{given}"')
    assert status == 0 and "called nope" in printed
    title, *rest = paragraphs("out")
    text = " ".join(rest)
    assert title == "50% & more" and r"50\% \& more" in Path("out/paper.tex").read_text("utf-8")
    assert "Ours" in text and "Site A" in text and "WOA-ELM" not in text
    page = Path("out/report.html").read_text("utf-8")
    assert "FA (kg/m³)" in page and "strength (MPa)" in page
    pd.testing.assert_frame_equal(pd.read_csv("out/runs.csv"), study)


def test_a_built_in_design_problem_takes_a_label(here, cli):
    quick = "--methods pso,de --runs 2 --budget 100 --jobs 1 --figures none"
    assert cli(f'compare spring {quick} --labels "spring=Coil spring" --out out')[0] == 0
    text = " ".join(paragraphs("out"))
    assert "Coil spring" in text and "The spring has a continuous number" in text


def test_two_things_under_one_name_are_refused_before_any_run(here):
    with pytest.raises(UserError, match="'b'"):
        mhbench.compare("data.csv", methods="elm", labels={"a": "b"}, out="out")
    assert not Path("out/runs.csv").exists()


@pytest.mark.parametrize("head", ["", "名称,显示名称,单位\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_labels_are_read_from_a_table_as_people_save_it(tmp_path, head, encoding):
    rows = f"{head}fly_ash,粉煤灰,kg/m3\nwoa,我们的方法,\n强度(MPa),抗压强度,\n"
    (file := tmp_path / "labels.csv").write_text(rows, encoding=encoding)
    expected = {"fly_ash": "粉煤灰 (kg/m3)", "woa": "我们的方法", "强度(MPa)": "抗压强度"}
    assert labels.read(file) == expected


def test_typed_labels_take_full_width_signs_and_the_page_takes_no_file():
    assert labels.read("fly_ash＝粉煤灰 (kg/m³)；woa = Ours;") == LABELS
    assert labels.read(labels.as_typed(LABELS)) == LABELS
    for wrong in "a=", "a=b; a=c":
        with pytest.raises(UserError):
            labels.read(wrong)
    with pytest.raises(UserError):
        tidied("labels", "../a=b.csv")


def test_a_chinese_manuscript_has_both_captions(study, cli):
    assert cli("report out --lang zh")[0] == 0
    said = paragraphs("out")
    places = [place for place, text in enumerate(said) if re.match(r"表\d+\u3000", text)]
    assert len(places) > 3
    for number, place in enumerate(places, 1):
        assert re.fullmatch(rf"Table {number}  [^\u4e00-\u9fff]+", said[place + 1])


def test_references_in_both_styles():
    huang, doi = source("huang2006"), "10.1016/j.neucom.2005.12.126"
    title = "Extreme learning machine: theory and applications"
    assert huang.text("zh") == (
        f"HUANG G B, ZHU Q Y, SIEW C K. {title}[J]. Neurocomputing, 2006, 70(1-3): 489-501. "
        f"DOI:{doi}."
    )
    assert huang.text("en").endswith(f"Neurocomputing 70(1–3), 489–501. https://doi.org/{doi}")
    assert source("lei2018").text("zh").startswith("LEI J, G'SELL M, RINALDO A, et al. ")
    assert "[C]//" in source("shi1998").text("zh")


def test_a_wide_table_is_narrowed_before_it_is_cut():
    columns = [Column("Type" * 10, is_optional=True), *named(["Function", *"ABCDEFG"])]
    rows = [["Unimodal", "f", *[Number(1.5e-7, 2.5e-8, mark="+")] * 7]]
    table = Table("t", "", columns, rows, label_columns=2)
    assert len(table.pieces()) > 1
    (piece,) = table.stacked().pieces()
    shown = [[text for text, _ in row] for row in piece.body]
    assert shown == [["f", *["1.50e-07 (+)"] * 7], ["", *["± 2.50e-08"] * 7]]
