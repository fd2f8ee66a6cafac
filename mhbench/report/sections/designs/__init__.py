"""A design search: its problem, its method, the designs, and how far they can be trusted."""

from mhbench.designs.found import Found
from mhbench.report.parts.section import Export, Finding, Section, Theory, paragraph, section
from mhbench.report.parts.shown import TERMINAL, cited, main, only, printed
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.designs import figures, findings, sentences, tables
from mhbench.study.folder.contents import DESIGNS, RUNS


def setup(found: Found, theme: Theme) -> Section:
    words, is_near = theme.words, found.problem.stays_near
    return paragraph(
        section(
            words("designs.problem_heading"),
            paragraph(*sentences.models(found, words)),
            *sentences.objectives(found, words),
            cited(tables.ranges(found, words), "designs.ranges_cited"),
            cited(tables.rules(found, words), "designs.rules_cited"),
        ),
        section(
            words("designs.method_heading"),
            Theory(["theory.distance", "theory.near_data" if is_near else "theory.anywhere"]),
            paragraph(*sentences.searches(found, words)),
            Theory(["theory.topsis"], ["hwang1981"]) if found.has_front else None,
            Theory(["theory.hypervolume"], ["zitzler1999"]) if found.has_front else None,
        ),
    )


def results(found: Found, theme: Theme) -> Section:
    words, front = theme.words, figures.front(found, theme)
    designs = section(
        words("designs.designs_heading"),
        paragraph(
            Finding(findings.front(found, words)),
            cited(main(front), "designs.front_cited"),
        ),
        paragraph(
            only(~TERMINAL, Finding(findings.recommended(found, words))),
            cited(printed(main(tables.designs(found, words))), "designs.designs_cited"),
            Finding(findings.best_real(found, words)),
            Finding(findings.uncertain(found, words), is_warning=True),
            Finding(findings.unseen(found, words), is_warning=True),
            Finding(findings.far(found, words), is_warning=True),
        ),
        cited(main(figures.coordinates(found, theme)), "designs.coordinates_cited"),
        findings.at_ends(found, words),
        *(cited(printed(each), "designs.nearest_cited") for each in tables.nearest(found, words)),
        Export(DESIGNS, found.designs, words("designs.exported")),
        Export(RUNS, found.scores),
    )
    searches = section(
        words("designs.searches_heading"),
        Finding(findings.against_random(found, words)),
        cited(tables.searches(found, words), "designs.searches_table_cited"),
        cited(figures.searches(found, theme), "designs.searches_cited"),
    )
    return paragraph(
        section(words("report.results_heading"), designs, searches),
        section(words("summary.conclusions_heading"), *findings.conclusions(found, words)),
        section(words("report.scope_heading"), Finding(findings.limits(found, words))),
    )
