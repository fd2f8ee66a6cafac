"""The templates of the page and the Word file. Every value that they are given is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from mhbench.report.table import plain

_ENVIRONMENT = Environment(
    loader=PackageLoader("mhbench.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["plain"] = plain


def render(template: str, /, **values: object) -> str:
    return _ENVIRONMENT.get_template(template).render(**values)
