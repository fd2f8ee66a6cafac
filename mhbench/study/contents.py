"""What a results folder holds, besides its store."""

import warnings
from itertools import count
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from mhbench.errors import Notice
from mhbench.files import Owned

SETTINGS, RUNS = "study.toml", "runs.csv"
DOCUMENTS = ("report.html", "tables.xlsx", "tables.docx")
MANUSCRIPT = ("paper.docx", "paper.tex", "paper.bib")
HOMES = ("tables", "figures", "exports")
LIST = ".report-files"
"""Where 0.1.0 listed a report's files, of which it kept no hashes."""


def is_of_report(name: str) -> bool:
    """Lists of files may have come with somebody else's results, so each name is checked."""
    is_below = str(PurePosixPath(name).parent) in HOMES and "\\" not in name
    return is_below or name in (*DOCUMENTS, *MANUSCRIPT)


def listed(folder: Path) -> list[str]:
    """The files of a report by 0.1.0."""
    file = folder / LIST
    names = file.read_text("utf-8", "replace").splitlines() if file.is_file() else []
    return list(filter(is_of_report, dict.fromkeys([*DOCUMENTS, *names])))


def adopt(folder: Path, names: dict[str, list[str]]) -> None:
    """Take over each writer's files. Edits to them cannot be seen, so a copy is kept."""
    there = {writer: [n for n in own if (folder / n).is_file()] for writer, own in names.items()}
    if any(there.values()):
        copies = (folder / f"earlier-files-{number}.zip" for number in count(1))
        copy = next(file for file in copies if not file.exists())
        with ZipFile(copy, "x", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name in (name for own in there.values() for name in own):
                archive.write(folder / name, name)
        news = f"An earlier mhbench wrote {folder}. In case you edited its files, {copy} has them."
        warnings.warn(news, Notice, stacklevel=2)
    for writer, own in there.items():
        owned = Owned(folder, writer)
        for name in own:
            owned.adopt(name)
    (folder / LIST).unlink(missing_ok=True)
