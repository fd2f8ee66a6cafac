import shutil
import subprocess
import zipfile

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import savemat

from mhbench.data import limits
from mhbench.data.catalogue import catalogue
from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.data.reading.sources import as_frame
from mhbench.errors import UserError


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", " ", "，"])
@pytest.mark.parametrize("header", [True, False])
def test_separators(rows, save, read, holds, delimiter, header):
    holds(read(save(rows[0 if header else 1 :], delimiter=delimiter)), rows[1:])


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8", "水泥用量"),
        ("utf-8-sig", "水泥用量"),
        ("utf-16", "水泥用量"),
        ("gbk", "水泥用量"),
        ("cp1252", "Température °C"),
    ],
)
def test_encodings(rows, save, read, encoding, name):
    rows[0][0] = name
    assert read(save(rows, encoding=encoding)).schema.inputs == (name, "water")


def test_a_named_encoding_is_used_or_refused(rows, save, read):
    rows[0][0] = "Цемент"
    path = save(rows, encoding="cp1251")
    assert read(path, encoding="cp1251").schema.inputs[0] == "Цемент"
    for wrong in "utf-8", "klingon":
        with pytest.raises(UserError, match="encoding='gbk'"):
            read(path, encoding=wrong)


def test_aligned_columns_with_a_title_and_spaces_in_names(rows, save, read, holds):
    rows[0] = ["cement (kg)", "water", "strength MPa"]
    lines = ["Mixes of the first and second week", *("{:>14}{:>9}{:>14}".format(*r) for r in rows)]
    data = read(save("\n".join(lines), "table.dat"))
    holds(data, rows[1:])
    assert data.schema.header == tuple(rows[0])


@pytest.mark.parametrize("row", [5, 60])
@pytest.mark.parametrize(("delimiter", "cells"), [(" ", [1, 2]), (",", [1, 2, 5, 3])])
def test_values_that_may_have_slipped_are_refused(rows, save, read, row, delimiter, cells):
    rows[row] = cells
    with pytest.raises(UserError, match=f"row {row + 1} has {len(cells)} values"):
        read(save(rows, delimiter=delimiter))


@pytest.mark.parametrize(("mark", "delimiter"), [(".", ","), (",", ";")])
def test_every_digit_survives_even_beside_a_marker(save, read, holds, mark, delimiter):
    values = np.random.default_rng(0).lognormal(0, 9, (200, 3))
    values[::40, 0] = np.nan
    lines = [[repr(v).replace(".", mark) for v in row] for row in values.tolist()]
    holds(read(save(lines, delimiter=delimiter)), values)


@pytest.mark.parametrize(
    ("line", "mark"),
    [("   {}   {}  {}\t", "."), ("{} {} {}", ","), ("{}, {}, {}\r", "."), ("{};{};{};;", ",")],
)
def test_habits_of_other_programs(rows, save, read, holds, line, mark):
    comments = [f"# line {n} of a long preamble" for n in range(60)]
    lines = [line.format(*row).replace(".", mark) for row in rows]
    holds(read(save("\n".join(comments + lines), "table.txt")), rows[1:])


def test_aligned_numbers_with_a_tab_before_a_quoted_name(rows, save, read, holds):
    lines = [f'{a:<8}{b:<8}{c}\t"mix number {n}"' for n, (a, b, c) in enumerate(rows[1:])]
    holds(read(save("\n".join(lines), "table.data"), target=3), rows[1:])


def test_one_column_with_decimal_commas_needs_the_option(save, read):
    path = save("level\n" + "".join(f"{n * n},5\n" for n in range(20)))
    with pytest.raises(UserError, match="decimal='comma'"):
        read(path, lags=1)
    assert read(path, lags=1, decimal="comma").y[0, 0] == 1.5


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_workbooks_saved_by_libreoffice(dated, save, read, tmp_path, suffix):
    path = save(dated, "table.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, path.name]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    ours, theirs = read(path), read(path.with_suffix(f".{suffix}"))
    for part in "x", "y", "times", "rows":
        np.testing.assert_array_equal(getattr(ours, part), getattr(theirs, part))


def test_the_first_sheet_with_data_is_used_and_the_others_named(rows, save, read, holds, said):
    sheets = {"Empty": [], "About": [["Made in", 2021]], "All": rows, "Some": rows[:21]}
    path = save(sheets, "table.xlsx")
    holds(read(path), rows[1:])
    assert "'Empty', 'About', 'Some'" in said(read(path))
    assert len(read(path, sheet="some")) == len(read(path, sheet=4)) == 20
    with pytest.raises(UserError, match="Did you mean 'Some'"):
        read(path, sheet="Sme")


def test_formatted_blank_cells_are_not_the_target(rows, save, read, holds):
    path = save(rows, "table.xlsx")
    book = openpyxl.load_workbook(path)
    for cell in "D1", "E5", "XFD1048576":
        book.active[cell].number_format = "0.00"
    book.save(path)
    holds(read(path), rows[1:])


@pytest.mark.parametrize("column", "AC")
def test_a_merged_cell_counts_in_each_of_its_rows(rows, save, read, holds, column):
    j, path = "ABC".index(column), save([*rows, ["Source: a footnote"]], "table.xlsx")
    book = openpyxl.load_workbook(path)
    for top in range(2, 72, 5):
        book.active.merge_cells(f"{column}{top}:{column}{top + 4}")
    book.active.merge_cells("A72:C75")
    book.save(path)
    expected = np.array(rows[1:])
    expected[:, j] = expected[::5, j].repeat(5)
    holds(read(path), expected)


@pytest.fixture
def mat(tmp_path):
    def write(**variables):
        savemat(tmp_path / "data.mat", variables)
        return tmp_path / "data.mat"

    return write


@pytest.mark.parametrize(
    ("cells", "merges"),
    [
        ({"D1": "Source", "D2": "Li et al.", "D37": "Ref. [2]"}, ["D2:D36", "D37:D71"]),
        ({"E2": "Mean", "F2": 0.52}, ["E2:E71", "F2:F71"]),
    ],
)
def test_merged_citations_and_side_notes_are_no_target(rows, save, read, cells, merges):
    book = openpyxl.load_workbook(path := save(rows, "table.xlsx"))
    for place, value in cells.items():
        book.active[place] = value
    for merge in merges:
        book.active.merge_cells(merge)
    book.save(path)
    assert read(path).y[:, 0].tolist() == [row[2] for row in rows[1:]]


def test_a_source_that_cites_nothing_may_be_the_class(rows, save, read):
    sources = ["Source", *["river", "well"] * 35]
    path = save([[*row, source] for row, source in zip(rows, sources, strict=True)])
    assert read(path).schema.classes == ("river", "well")


def test_a_leftover_permutation_or_ramp_is_not_taken_for_the_target(rows, mat, read, holds):
    table, order = np.array(rows[1:]), np.random.default_rng(0).permutation(70) + 1
    for leftover in {"temp": order}, {"t": np.linspace(0, 1, 70)}:
        with pytest.raises(UserError, match="could be the target"):
            read(mat(res=table, **leftover))
        holds(read(mat(res=table, **leftover), sheet="res"), table)
    holds(read(mat(X=table, y=order)), np.c_[table, order])


def test_matlab_layouts(rows, mat, read, holds):
    table = np.array(rows[1:])
    x, y = table[:, :2], table[:, 2]
    for variables in (
        {"data": table},
        {"data": table.T, "n": 70, "names": np.array(rows[0], object)},
        {"octane": y, "spectra": x},
        {"P": x.T, "T": y[:, None]},
        {"s": {"input": x, "output": y}},
        {"y": y, "a": x[:, 0], "b": x[:, 1]},
    ):
        holds(read(mat(**variables)), table)


def test_matlab_version_7_3(rows, tmp_path, read, holds):
    path, table = tmp_path / "data.mat", np.array(rows[1:])
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, values in {"X": table[:, :2], "v": table[:, 2:]}.items():
            file.create_dataset(name, data=values.T).attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    holds(read(path), table)


def test_matlab_labels_and_more_inputs_than_samples(mat, read):
    x = np.random.default_rng(0).random((12, 40))
    data = read(mat(x=x, species=np.array(["oak", "elm"] * 6, object)))
    assert data.x.shape == (12, 40)
    assert data.schema.classes == ("elm", "oak")


def test_matlab_ambiguities_name_the_option_that_settles_them(rows, mat, read):
    table = np.array(rows[1:])
    path = mat(P=table[:50, :2], T=table[:50, 2], P2=table[50:, :2], T2=table[50:, 2])
    with pytest.raises(UserError, match=r"not one table.*sheet="):
        read(path)
    assert len(read(path, inputs="P", target="T")) == 50
    assert read(path, sheet="P,T", test=f"{path}#P2,T2").fixed_test.sum() == 20
    path = mat(a=table[:, 0], b=table[:, 1])
    with pytest.raises(UserError, match="target"):
        read(path)
    assert read(path, target="a").schema.inputs == ("b",)
    path = mat(m=np.random.default_rng(0).random((20, 30)))
    with pytest.raises(UserError, match="rows or in columns"):
        read(path)
    assert (len(read(path, sheet="m")), len(read(path, sheet="m'"))) == (20, 30)


def test_python_objects(rows, read, holds):
    frame = pd.DataFrame(rows[1:], columns=rows[0], index=range(500, 430, -1))
    x, y = frame.iloc[:, :2], frame["strength"]
    array = frame.to_numpy()
    for source in frame, frame.convert_dtypes(), array, rows[1:], (x, y), (array[:, :2], y):
        holds(read(source), rows[1:])
    assert read((x, y)).schema.targets == ("strength",)
    assert read((x, array[:, 1:] ** 2)).schema.targets == ("y1", "y2")
    with pytest.raises(UserError, match=r"70 rows.*69"):
        read((x, y[1:]))
    with pytest.raises(UserError, match="2-D array"):
        read(np.zeros((3, 3, 3)))


def test_python_data_reads_the_same_from_its_saved_copy(rows, read, tmp_path):
    table = np.array(rows[1:], np.float32)
    for source in table, (table[:, :1], table[:, 1:]):
        frame = as_frame(source)
        frame.to_csv(tmp_path / "copy.csv", index=False)
        ours, copy = read(source), read(tmp_path / "copy.csv", target=frame.attrs.get("targets"))
        assert ours.schema == copy.schema
        np.testing.assert_array_equal(np.c_[ours.x, ours.y], np.c_[copy.x, copy.y])


def test_an_index_of_dates_orders_a_frame(dated, read):
    frame = pd.DataFrame(dated[1:], columns=dated[0]).astype({"date": "datetime64[s]"})
    data = read(frame.set_index("date")[::-1])
    assert data.times[0] == np.datetime64("2021-03-01")
    assert data.y[0, 0] == 100


@pytest.mark.parametrize("name", catalogue())
def test_bundled_datasets_are_as_the_catalogue_says(name, read):
    entry, data = catalogue()[name], read(name)
    assert data.x.shape == (entry.rows, entry.inputs)
    assert data.schema.targets == (entry.target,)
    assert bool(data.schema.classes) == (entry.kind == "classification")
    assert (data.steps is not None) == (entry.kind == "series")


def test_a_file_wins_over_a_bundled_name(rows, save, read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(rows, "yacht")
    save(rows, "mixes.csv")
    (tmp_path / "concrete").mkdir()
    assert (len(read("yacht")), len(read("concrete"))) == (70, 1030)
    with pytest.raises(UserError, match="Did you mean 'airfoil'"):
        read("airfoyl")
    with pytest.raises(UserError, match=r"Did you mean 'mixes\.csv'"):
        read("mixes.cvs")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b"\n ,\n", "blanks"),
        ("a.csv", b"a,b\n", "no rows"),
        ("a.csv", b'a,b\n1,"2\n3,4\n', "quotation mark"),
        ("a.csv", b"PK\x03\x04....", "no workbook"),
        ("a.csv", b"%PDF-1.4\n" + bytes(range(256)), "not a text file"),
        ("a.xls", b"<html><table>", r"not a \.xls file"),
        ("a.xlsx", b"PK\x03\x04 and no more", "cut short"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "without one"),
        ("a.mat", b"MATLAB 5.0 MAT-file", "damaged"),
    ],
)
def test_broken_files_are_refused_with_the_cause(tmp_path, read, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=f"^{name}: .*{cause}"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("FILE_BYTES", "t.csv"),
        ("UNPACKED_BYTES", "t.xlsx"),
        ("CELLS", "t.csv"),
        ("CELLS", "t.xlsx"),
    ],
)
def test_limits(rows, save, read, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 200)
    with pytest.raises(UserError, match="over the limit"):
        read(save(rows, name))


def test_a_far_cell_is_refused_before_memory_is_set_aside(rows, save, read):
    path = save(rows, "table.xlsx")
    book = openpyxl.load_workbook(path)
    book.active["CU1000000"] = 1
    book.save(path)
    with pytest.raises(UserError, match="1,000,000 rows × 99 columns"):
        read(path)


def test_a_far_cell_in_an_ods_is_refused_before_it_is_read(tmp_path, read):
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    blanks = '<table:table-cell table:number-columns-repeated="999"/>'
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    with zipfile.ZipFile(path := tmp_path / "far.ods", "w") as book:
        book.writestr("content.xml", row.format(89_999, blanks) + row.format(1, blanks + cell))
    with pytest.raises(UserError, match="90,000 rows × 1,000 columns"):
        read(path)


def test_options_that_cannot_apply(rows, save, read, said, tmp_path):
    values = np.array(rows[1:])
    savemat(path := tmp_path / "table.mat", {"data": values})
    for source, option in (path, "range"), (values, "range"), (save(rows), "sheet"):
        with pytest.raises(UserError, match=f"`{option}` does not apply"):
            read(source, **{option: "1:20"})
    assert "--encoding has no effect" in said(read(path, encoding="gbk"))


def test_training_and_test_variables_of_one_length_are_not_joined(rows, read, holds, tmp_path):
    x, y = np.hsplit(np.array(rows[1:]), [2])
    savemat(path := tmp_path / "t.mat", {"x_train": x[:35], "y_train": y[:35], "x_test": x[35:]})
    with pytest.raises(UserError, match="not one table"):
        read(path)
    holds(read(path, sheet="x_train,y_train"), rows[1:36])


@pytest.mark.parametrize("header", ['a,"b\n(mm)",noise,y', 'a, "b\n(mm)", noise, y'])
def test_a_wrapped_header_cell_neither_loses_nor_repeats_a_row(tmp_path, table, header):
    path = tmp_path / "wrapped.csv"
    path.write_text(f"{header}\n{table.to_csv(index=False, header=False)}", "utf-8", newline="")
    assert load(path, DataOptions()).y[:, 0].tolist() == table.y.tolist()
