import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mhbench.errors import UserError

ABOVE = [["Mix design, 2021"], ["Exported:", "2021-03-05"], ["Samples", 70], ["# lab 3"]]
BELOW = [["Source: own tests"], ["Total", 1234.5], ["注：28天强度"]]


@st.composite
def untidy(draw):
    """A grid, the clean numbers in it, their names if it has a header, and their row numbers."""
    height, width = draw(st.integers(12, 90)), draw(st.integers(2, 7))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    values = (rng.uniform(-1, 9, (height, width)) * 10.0 ** rng.integers(0, 3, width)).round(2)
    names = [f"v{j}" for j in range(width)] if draw(st.booleans()) else None
    lines = [(True, row) for row in values.tolist()]
    for filler in draw(st.lists(st.sampled_from([[], names or [], ["Second week"]]), max_size=3)):
        lines.insert(draw(st.integers(3, height - 1)), (False, filler))
    if names:
        second = draw(st.sampled_from([[], [["mm"] * width], [[f"变量{n}" for n in names]]]))
        above = draw(st.lists(st.sampled_from(ABOVE), max_size=2, unique_by=str))
        above += [[]] * bool(above)
        lines = [(False, row) for row in [*above, names, *second]] + lines
    lines += [(False, row) for row in draw(st.lists(st.sampled_from(BELOW), unique_by=str))]
    grid = [[*row, *[""] * (width + 2 - len(row))] for _, row in lines]
    for at in draw(st.lists(st.integers(0, len(grid) - 1), max_size=2)):
        grid[at][-1] = draw(st.sampled_from(["check this", 3.5]))
    top, left = draw(st.integers(0, 2)), draw(st.integers(0, 2))
    grid = [[]] * top + [[""] * left + row for row in grid]
    return grid, values, names, [top + n for n, (real, _) in enumerate(lines, 1) if real]


@given(untidy(), st.sampled_from([",", ";", "\t", "decimal comma", "xlsx"]))
def test_the_table_is_found_whatever_surrounds_it(save, read, holds, case, form):
    grid, values, names, numbers = case
    if form == "decimal comma":
        grid = [[str(c).replace(".", ",") for c in row] for row in grid]
    name = "table.xlsx" if form == "xlsx" else "table.csv"
    data = read(save(grid, name, delimiter=form if len(form) == 1 else ";"))
    holds(data, values)
    assert data.rows.tolist() == numbers
    assert names is None or data.schema.header == tuple(names)


CELLS = st.sampled_from(["", "", 1, 2.5, -3, "a", "b", "?", "1,5", "2021-03-05", "Total", "5 kg"])


@given(st.lists(st.lists(CELLS, max_size=5), max_size=70), st.sampled_from([None, 2]))
def test_any_grid_gives_a_sound_dataset_or_a_message(save, read, grid, lags):
    try:
        data = read(save(grid), lags=lags)
    except UserError:
        return
    assert np.isfinite(data.y).all()
    assert data.x.shape == (len(data.y), len(data.schema.columns))


def test_either_header_row_names_a_column(rows, either, read):
    data = read(either([["水泥", "水", "强度"], *rows]), target=" WATER ")
    assert data.schema.targets == ("水",)


def test_merged_group_names_above_the_header(rows, either, read):
    grid = [["Mix", "", "strength"], ["cement", "water", ""], *rows[1:]]
    assert read(either([["Inputs", "", "Output"], *rows])).schema.header == tuple(rows[0])
    assert read(either(grid)).schema.header == tuple(rows[0])


@pytest.mark.parametrize(
    "header", [[900, 902, 904, 906, 908, "fat"], [900, 902, 904, 906, 908, 910], list(range(6))]
)
def test_a_header_of_numbers(either, read, holds, header):
    values = np.random.default_rng(0).random((20, 6)).round(3).tolist()
    holds(read(either([header, *values])), values)


@pytest.mark.parametrize("first", ["?", "", "about 5"])
def test_a_flawed_first_row_is_no_header(rows, either, read, first):
    rows[1][0] = first
    assert len(read(either(rows[1:]))) == 70


@pytest.mark.parametrize("header", [[], [["colour", "size", "label"]]])
def test_a_table_of_text_alone(either, read, header):
    lines = [["ab"[n % 2], "xyz"[n % 3], "pq"[n % 5 > 1]] for n in range(30)]
    assert len(read(either(header + lines))) == 30


def test_duplicate_names_are_told_apart(rows, either, read):
    rows[0] = ["input", "input", "output"]
    assert read(either(rows), drop="input (2)").schema.inputs == ("input",)


def test_a_blank_column_inside_the_table(rows, either, read, holds):
    holds(read(either([[a, b, "", c] for a, b, c in rows])), rows[1:])


def test_notes_that_touch_the_table(rows, either, read, holds, said):
    grid = [list(row) for row in rows]
    grid[60].append("measured twice")
    holds(read(either(grid)), rows[1:])
    assert "D61" in said(read(either(grid)))
    grid[0].append("Remarks")
    holds(read(either(grid)), rows[1:])


@pytest.mark.parametrize("summary", [np.sum, np.mean])
def test_an_unlabelled_last_row_of_totals(rows, either, read, holds, summary):
    holds(read(either([*rows, summary(rows[1:], axis=0).tolist()])), rows[1:])


def test_a_level_called_average_is_no_summary(rows, either, read):
    grid = [
        ["grade", *rows[0]],
        *([["good", "average"][n % 2], *r] for n, r in enumerate(rows[1:])),
    ]
    assert len(read(either(grid))) == 70


@pytest.mark.parametrize("header", [["sand", "age", "slump"], ["water", "cement", "strength"]])
def test_stacked_tables_are_refused_with_the_range_that_works(rows, either, read, holds, header):
    path = either([*rows[:31], [], header, *rows[31:]])
    with pytest.raises(UserError, match=r"row 33.*range='A1:C31"):
        read(path)
    holds(read(path, range="A1:C31"), rows[1:31])
    assert read(path, range="a33:c99").rows[0] == 34


@pytest.mark.parametrize("height", [20, 71])
def test_tables_side_by_side_are_refused(rows, either, read, height):
    grid = [[*row, "", *row] if n < height else row for n, row in enumerate(rows)]
    with pytest.raises(UserError, match=r"side by side.*range='A1:C71"):
        read(either(grid))


def test_samples_in_columns_are_refused(either, read):
    values = np.random.default_rng(0).uniform(1, 2, (9, 60)) * 3.0 ** np.arange(9)[:, None]
    with pytest.raises(UserError, match="transpose=True"):
        read(either([[f"v{n}", *row] for n, row in enumerate(values.tolist())]))


@pytest.mark.parametrize(
    "legend",
    [
        ["(1)", "(2)", "(3)=(1)/(2)"],
        ["甲", "(1)", "(2)"],
        list("①②③"),
        [1, 2, 3],
        [1, "%", 1],
        ["-"] * 3,
    ],
)
def test_units_and_column_numbers_are_no_data(rows, either, read, holds, said, legend):
    data = read(either([rows[0], legend, *rows[1:]]))
    holds(data, rows[1:])
    assert "rule: row 2." in said(data)


def test_a_first_sample_that_counts_up_is_data(rows, either, read, holds):
    values = [[1, 2, 3], *([round(a), b, c] for a, b, c in rows[1:])]
    holds(read(either([rows[0], *values])), values)


@pytest.mark.parametrize("delimiter", [",", " "])
@pytest.mark.parametrize("name", [str, "{}0".format, "car{}".format])
def test_row_names_as_r_writes_them(rows, save, read, holds, delimiter, name):
    grid = [rows[0], *([name(n), *row] for n, row in enumerate(rows[1:], 1))]
    data = read(save(grid, delimiter=delimiter))
    holds(data, rows[1:])
    assert data.schema.header[1:] == tuple(rows[0])


def test_a_numbered_table_with_unnamed_remarks_has_no_row_names(rows, save, read):
    grid = [["No.", *rows[0]], *([n, *row, f"see {n}"] for n, row in enumerate(rows[1:], 1))]
    assert read(save(grid), target="strength").y[:, 0].tolist() == [row[2] for row in rows[1:]]


def test_a_comment_above_the_header_is_no_header(rows, save, read):
    assert read(save([["# made", "by", "hand"], *rows])).schema.header == tuple(rows[0])


@pytest.mark.parametrize(
    "footer",
    [
        lambda v: [["Mean", *v.mean(0)], ["Skewness", 0.1, 0.2, 0.3]],
        lambda v: [["", "", "RMSE", 3.2], ["", "", "R2", 0.9]],
        lambda v: [[], ["", *v.max(0)], ["", *v.min(0)]],
        lambda v: [["", *v.sum(0)], ["", *v.mean(0)]],
    ],
)
def test_figures_under_the_table(rows, either, read, holds, footer):
    grid = [[n or "No.", *row] for n, row in enumerate(rows)]
    holds(read(either(grid + footer(np.array(rows[1:])))), rows[1:])


def test_last_samples_after_a_blank_row_are_data(rows, either, read, holds):
    holds(read(either([*rows[:-3], [], *rows[-3:]])), rows[1:])
