"""A report's files: those written, those refused, and those left from the last report."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from mhbench.files import write_atomically
from mhbench.report.figures import Drawn
from mhbench.report.formats import excel, latex, text, word
from mhbench.report.table import Table

MANIFEST = ".report-files"
DOCUMENTS = ("report.html", "tables.xlsx", "tables.docx")
FIGURE_FORMATS = ("png", "pdf", "svg")


class Folder:
    """On leaving it, files that the previous report wrote and this one did not are removed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.skipped: list[Path] = []
        self._own: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        manifest = self.path / MANIFEST
        earlier = manifest.read_text("utf-8", "replace").splitlines() if manifest.exists() else []
        stale = {name for name in earlier if self._is_stale(name)}
        for name in () if error else sorted(stale):
            with suppress(OSError):
                (self.path / name).unlink()
                stale.remove(name)
        self.write(MANIFEST, "\n".join(sorted(self._own | stale)).encode())

    def write(self, name: str, content: bytes) -> None:
        """A file that is open in Excel, or otherwise refused, is noted and passed over."""
        file = self.path / name
        self._own.add(name)
        try:
            write_atomically(file, content)
        except OSError:
            self.skipped.append(file)

    def write_tables(self, tables: Sequence[Table], lang: str) -> None:
        for table in tables:
            self.write(f"tables/{table.slug}.csv", text.to_csv(table, lang))
            self.write(f"tables/{table.slug}.md", text.to_markdown(table))
            self.write(f"tables/{table.slug}.tex", latex.to_latex(table))
        self.write("tables/all.tex", latex.to_document(tables, lang))
        self.write("tables.xlsx", excel.to_xlsx(tables, lang))
        self.write("tables.docx", word.to_docx(tables, lang))

    def adopt(self, figures: Iterable[Drawn]) -> None:
        for figure in figures:
            self._own.update(f"figures/{figure.stem}.{suffix}" for suffix in FIGURE_FORMATS)
            self.skipped.extend(figure.unwritten)

    def _is_stale(self, name: str) -> bool:
        file = self.path / name
        # The list may have come with somebody else's results, so it is not trusted to stay inside.
        homes = [self.path.resolve() / home for home in ("tables", "figures", "exports")]
        is_inside = name in DOCUMENTS or file.resolve().parent in homes
        if name in self._own or not file.is_file() or not is_inside:
            return False
        # Where case is ignored, an old name may be a file that was just written.
        twins = [self.path / own for own in self._own if own.casefold() == name.casefold()]
        return not any(twin.exists() and twin.samefile(file) for twin in twins)
