"""The report of a design search."""

from mhbench import shell
from mhbench.designs.found import Found
from mhbench.headers import spaced
from mhbench.report.parts.report import Cover, Report
from mhbench.report.plot.theme import Theme
from mhbench.report.sections import designs, summary
from mhbench.report.sections.designs import findings, sentences
from mhbench.study.results import versions
from mhbench.words import Wording
from mhbench.words.wording import first_few


def report_of(found: Found, theme: Theme) -> Report:
    words = theme.words
    return Report(
        theme.lang,
        setup=designs.setup(found, theme),
        results=designs.results(found, theme),
        answer=findings.answer(found, words),
        advice=findings.advice(found, words),
        abstract=[*sentences.abstract(found, words), *findings.conclusions(found, words)],
        keywords=[*_subjects(found), words("designs.keyword"), sentences.label(found.label, words)],
        availability=[words("summary.fitted_data"), *summary.software(versions(), words)],
        names=[found.shown(name) for name in found.names if name in found.headers],
    )


def _subjects(found: Found) -> list[str]:
    return [spaced(found.with_unit_apart(o.name)[0]) for o in found.problem.objectives]


def cover_of(found: Found, words: Wording) -> Cover:
    title = found.options.title or words("designs.title", names=_subjects(found))
    seeds = found.runs.drop_duplicates("run")
    listed = first_few([f"{row.run}: {row.seed}" for row in seeds.itertuples()], 10)
    return Cover(
        title,
        title,
        counts=words("designs.counts", designs=len(found.values.x), runs=len(found.runs)),
        methods=[
            *sentences.models(found, words),
            *sentences.objectives(found, words),
            words("designs.stayed_near") if found.problem.stays_near else "",
            *sentences.searches(found, words),
        ],
        command=_command(found),
        before_command=words("designs.command"),
        versions=versions(),
        seeds=f"{words('report.seeds', seed=found.options.seed)} {', '.join(listed)}",
        width=found.options.width,
    )


def _command(found: Found) -> str:
    """As a call in Python, where no shell would leave a name alone."""
    models = [each.kept.name for each in found.problem.surrogates]
    typed = found.options.as_typed()
    keywords = ", ".join(f"{key}={value!r}" for key, value in typed.items())
    return shell.command("design", *models, **typed) or f"mhbench.design({models!r}, {keywords})"
