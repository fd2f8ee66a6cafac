import csv
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load


@pytest.fixture
def cases():
    """Small invented files that are easy to misread."""
    return Path(__file__).parent / "cases"


@pytest.fixture
def rows():
    """A clean table, long enough to pass the rows that are read one by one."""
    rng = np.random.default_rng(1)
    values = rng.uniform(1, 90, (70, 3)).round(2).tolist()
    return [["cement", "water", "strength"], *values]


@pytest.fixture
def dated():
    """A daily series whose level is 100 + the day's number, with a driver."""
    days = [date(2021, 3, 1) + timedelta(n) for n in range(60)]
    return [["date", "rain", "level"], *([d, n * 7 % 11, 100 + n] for n, d in enumerate(days))]


@pytest.fixture
def save(tmp_path):
    """Write rows as a text file or, by its name, a workbook. A dict is several sheets."""

    def write(rows, name="table.csv", encoding="utf-8", **dialect):
        path = tmp_path / name
        if path.suffix == ".xlsx":
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, lines in (rows if isinstance(rows, dict) else {"Sheet1": rows}).items():
                sheet = book.create_sheet(title)
                for line in lines:
                    sheet.append([None if cell == "" else cell for cell in line])
            book.save(path)
        elif isinstance(rows, str):
            path.write_text(rows, encoding=encoding, newline="")
        else:
            with path.open("w", encoding=encoding, newline="") as file:
                csv.writer(file, **dialect).writerows(rows)
        return path

    return write


@pytest.fixture
def read():
    return lambda source, **options: load(source, DataOptions.parse(options))


@pytest.fixture
def holds():
    """Assert that a dataset is exactly these rows of numbers, the target last."""

    def check(data, rows):
        np.testing.assert_array_equal(np.hstack([data.x, data.y]), np.array(rows, float))

    return check


@pytest.fixture
def said():
    return lambda data: " ".join(note.message.text("en") for note in data.notes)


@pytest.fixture(params=["table.csv", "table.xlsx"])
def either(request, save):
    """Save as csv, and again as xlsx."""
    return lambda rows: save(rows, request.param)
