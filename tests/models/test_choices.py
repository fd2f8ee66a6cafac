import numpy as np

from mhbench.data.splitters import RandomSplit
from mhbench.models import ELM
from mhbench.models.common import choices
from mhbench.models.elm import size


def test_a_size_is_chosen_once_for_the_same_rows_and_settings(dataset, monkeypatch):
    x, made, chosen = np.random.default_rng(0).random((60, 2)), [], size._chosen
    monkeypatch.setattr(size, "_chosen", lambda *given: made.append(1) or chosen(*given))

    def settled(model, y, seed=0):
        return model.settled(model.prepare(dataset(x, y), RandomSplit(), seed))

    y = np.sin(3 * x).sum(axis=1)
    alone = settled(ELM(), y)
    with choices.sharing({}) as first:
        assert settled(ELM(), y) == alone
    with choices.sharing(first.known) as later:
        assert settled(ELM(), y) == alone
        assert len(made) == 2
        assert later.saved_seconds > 0
        for other in (ELM(), y**2), (ELM(), y, 1), (ELM(bound=2), y), (ELM(ridge=1.0), y):
            settled(*other)
    assert len(made) == 6
