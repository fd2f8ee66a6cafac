"""The templates of the page and the Word file. Every value that they are given is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from mhbench.report.parts.cells import plain

TEMPLATES = Environment(
    loader=PackageLoader("mhbench.report.render"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["plain"] = plain
