"""The reports of a folder's earlier studies, which stay until a later one is complete."""

from contextlib import suppress
from pathlib import Path

from mhbench.files import Owned, numbered
from mhbench.study.folder.contents import HOMES, PAGE, RUNS, is_of_report

STEM = "earlier-report"


def set_aside(folder: Path) -> list[Path]:
    """Move the report, lest it pass for the next study's. Returns the files that would not go."""
    study, report = Owned(folder, "study"), Owned(folder, "report")
    names = [name for name in report.names if is_of_report(name)]
    if PAGE in names:
        home = next(each for each in numbered(STEM) if not (folder / each).exists())
        copies = Owned(folder, STEM)
        copied = [*names, RUNS] if RUNS in study.names else names
        for name in copied:
            copies.write(f"{home}/{name}", (folder / name).read_bytes())
    return report.remove(names) + study.remove([RUNS])


def reports(folder: Path) -> list[Path]:
    """Their folders, the latest first."""
    pages = sorted(folder.glob(f"{STEM}*/{PAGE}"), key=lambda page: -page.stat().st_mtime_ns)
    return [page.parent for page in pages]


def remove(folder: Path) -> None:
    """A file that the user has edited or added stays, with its folder."""
    copies = Owned(folder, STEM)
    copies.remove(name for name in copies.names if name.startswith(STEM))
    for home in folder.glob(f"{STEM}*"):
        for each in *(home / name for name in HOMES), home:
            with suppress(OSError):
                each.rmdir()
