"""Which end of a score is the best."""

from typing import Any, Literal

Best = Literal["lowest", "highest", "zero"]


def as_loss(values: Any, best: Best) -> Any:
    """Scores turned so that lower is better."""
    return {"lowest": values, "highest": -values, "zero": abs(values)}[best]
