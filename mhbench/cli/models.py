"""fit, predict and export."""

from pathlib import Path
from typing import Any

from mhbench.cli import console
from mhbench.cli.flags import with_flags
from mhbench.errors import UserError
from mhbench.options import FileOptions, FitOptions


@with_flags(FitOptions)
def fit(
    data: str,
    /,
    *,
    out: str,
    method: str = "woa",
    run: int | None = None,
    dataset: str | None = None,
    **given: Any,
) -> None:
    """Train one model on all rows and keep it, or keep a run of a finished study.

    Parameters
    ----------
    data
        A file, a bundled dataset, or a results folder.
    out
        The model file to write.
    method
        Such as woa, ssa-kelm or gradient; see mhbench list.
    run
        With a results folder, the run to keep. Default: 1.
    dataset
        With a results folder of several datasets, which one.
    """
    from mhbench.api.fitting import keep
    from mhbench.cli.progress import describe
    from mhbench.report.kept import write_account

    kept = keep(data, method, out, given | {"run": run, "dataset": dataset}, describe)
    for title, table in write_account(
        kept.label, kept.scores, kept.importance, Path(out).expanduser()
    ):
        console.show(table, title)
    console.out.print(f"\nThe model is {out}, and the importance table and chart lie beside it.")


@with_flags(FileOptions)
def predict(
    model: Path, file: str, /, *, out: Path, steps: int | None = None, **given: Any
) -> None:
    """Apply a kept model to a file: its rows, and a last column of predictions.

    Parameters
    ----------
    model
        A file from mhbench fit.
    file
        Any file that mhbench reads. It needs no target, unless it is a series.
    out
        The .csv or .xlsx file to write.
    steps
        For a series, forecast this many steps past the file's end instead.
    """
    from mhbench.api import predicting
    from mhbench.files import write_atomically
    from mhbench.report.formats.excel import frame_to_xlsx
    from mhbench.report.formats.text import frame_to_csv

    out = out.expanduser()
    writer = {".csv": frame_to_csv, ".xlsx": frame_to_xlsx}.get(out.suffix.lower())
    if not writer:
        raise UserError(f"--out must end in .csv or .xlsx, and {out.name} does not.")
    for named in model, file, file.rpartition("#")[0]:  # FILE#SHEET
        source = Path(str(named)).expanduser()
        if out.is_file() and source.is_file() and out.samefile(source):
            raise UserError(f"--out would overwrite {source}. Choose another name.")
    frame = predicting.predict(model, file, steps=steps, **given)
    write_atomically(out, writer(frame))
    for note in frame.attrs["notes"]:
        console.out.print(f"- {note}")
    if outside := (frame["outside_training_range"] != "").sum():
        console.out.print(f"! {outside} row(s) lie outside the training range, and are marked.")
    console.out.print(f"Wrote {len(frame):,} rows to {out}.")


def export(model: Path, /, *, out: Path) -> None:
    """Write a kept model's weights for MATLAB.

    Parameters
    ----------
    model
        A file from mhbench fit.
    out
        The .mat file to write.
    """
    from mhbench.models import matlab, saved

    script = matlab.export(saved.load(model), out.expanduser())
    console.out.print(
        f"Wrote {out}. Load it, put your rows in a matrix `raw` with the columns in `input_names`, "
        f"and run these lines, or eval(script):\n\n{script}"
    )
