"""`mhbench fit`, `predict` and `export`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from mhbench.cli import console
from mhbench.cli.flags import with_flags
from mhbench.data.options import PredictOptions
from mhbench.errors import UserError
from mhbench.files import Owned
from mhbench.options import Language
from mhbench.report.parts.figure import FORMATS
from mhbench.study.options import FitOptions
from mhbench.words import Wording, say

OVERWRITE = "Replace a file even if it was edited, or mhbench did not write it."
Overwrite = Annotated[bool, Parameter(help=OVERWRITE, negative=(), show_default=False)]


@with_flags(FitOptions)
def fit(
    data: str,
    /,
    *,
    out: str,
    method: str = "woa",
    run: int | None = None,
    dataset: str | None = None,
    overwrite: Overwrite = False,
    **given: Any,
) -> None:
    """Train one model on all rows and keep it, or keep a run of a finished study.

    Args:
        data: A file, a bundled dataset, or a results folder.
        out: The model file to write.
        method: Such as woa, ssa-kelm or gradient; see mhbench list.
        run: With a results folder, the run to keep. Default: 1.
        dataset: With a results folder of several datasets, which one.
    """
    from mhbench.api.fitting import destination, fit_and_save, inputs_of
    from mhbench.cli.progress import Terminal
    from mhbench.report.kinds import model
    from mhbench.report.render.terminal import summary_of

    lang = Language.among(given)
    path, inputs = Path(out).expanduser(), inputs_of(data, method, given)
    save = destination(out, overwrite, inputs)
    owned, stem = Owned(path.parent, "fit"), f"{path.name}-importance"
    for suffix in "csv", *FORMATS:
        owned.claim(f"{stem}.{suffix}", overwrite, inputs)
    done = fit_and_save(
        data, method, save, given | {"run": run, "dataset": dataset}, Terminal(lang)
    )
    for suffix, content in model.importance_files(done.scores, done.importance, lang).items():
        owned.write(f"{stem}.{suffix}", content)
    tables, chosen = (done.scores, done.importance, done.forecasts), done.model.fit.chosen
    report = model.report_of(done.label, done.model.schema, *tables, chosen, Wording(lang))
    for title, table in summary_of(report).tables:
        console.show(table, title)
    console.out.print("", say("commands.kept", lang, out=out), sep="\n")


@with_flags(PredictOptions)
def predict(
    model: Path,
    file: str,
    /,
    *,
    out: Path,
    overwrite: Overwrite = False,
    **given: Any,
) -> None:
    """Apply a kept model to a file: its rows, and a last column of predictions.

    Args:
        model: A file from mhbench fit.
        file: Any file that mhbench reads. It needs no target, unless it is a series.
        out: The .csv or .xlsx file to write.
    """
    from mhbench.api import predicting

    out, lang = out.expanduser(), Language.among(given)
    writer = predicting.WRITERS.get(out.suffix.lower().removeprefix("."))
    if not writer:
        raise UserError.of("running.out_suffix", about="out", name=out.name)
    owned = Owned(out.parent, "predict")
    owned.claim(out.name, overwrite, [model, file])
    figure = f"{out.name}-forecast"
    if given.get("steps"):
        for suffix in FORMATS:
            owned.claim(f"{figure}.{suffix}", overwrite, [model, file])
    made = predicting.prediction_of(model, file, given)
    owned.write(out.name, writer(made))
    for note in made.notes:
        console.out.print(f"- {note.text(lang)}")
    if made.outside:
        console.out.print("!", say("commands.outside", lang, count=made.outside))
    console.out.print(say("commands.wrote", lang, count=len(made.frame), out=out))
    if made.forecast:
        from mhbench.report.kinds.model import forecast_files

        for suffix, content in forecast_files(made.forecast, lang).items():
            owned.write(f"{figure}.{suffix}", content)
        console.out.print(say("commands.drew", lang, file=out.with_name(f"{figure}.png")))


@with_flags(Language)
def export(model: Path, /, *, out: Path, overwrite: Overwrite = False, **given: Any) -> None:
    """Write a kept model's weights for MATLAB.

    Args:
        model: A file from mhbench fit.
        out: The .mat file to write.
    """
    from mhbench.models.fitted import saved, to_matlab

    lang, owned = Language.among(given), Owned(out.expanduser().parent, "export")
    owned.claim(out.name, overwrite, [model])
    content, script = to_matlab.export(saved.load(model))
    owned.write(out.name, content)
    console.out.print(say("commands.exported", lang, out=out), script, sep="\n\n")
