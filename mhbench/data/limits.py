"""The largest and smallest input that is read."""

from mhbench.errors import UserError

FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 2_000_000_000
CELLS = 50_000_000
SPARSE_CELLS = 4_500_000
COLUMNS = 20_000
FEWEST_ROWS = 8
LEVELS = 50
"""Text with more distinct values is taken for names or remarks, unless the user asks for it."""


def check_bytes(size: int, limit: int, key: str) -> None:
    """`key` is that of the message."""
    if size > limit:
        raise UserError.of(key, size=size / 1e6, limit=limit / 1e6)


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > CELLS or columns > COLUMNS:
        raise UserError.of(
            "reading.too_many_cells",
            rows=rows,
            columns=columns,
            most_cells=CELLS,
            most_columns=COLUMNS,
        )


def check_sheet(rows: int, columns: int, size: int) -> None:
    """A sheet costs memory up to its farthest cell, however few bytes it is stored in."""
    check_cells(rows, columns)
    # A column costs as much time as a thousand cells.
    if rows * columns > size and (rows + 1000) * columns > SPARSE_CELLS:
        raise UserError.of("reading.nearly_blank", rows=rows, columns=columns)
