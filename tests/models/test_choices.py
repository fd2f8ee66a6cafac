import numpy as np

from mhbench.data.splitters import RandomSplit
from mhbench.models import ELM
from mhbench.models.baselines.linear import Linear
from mhbench.models.common import choices, straightening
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


def test_straightening_is_decided_once_for_the_same_rows_and_settings(dataset, monkeypatch):
    x, made, helps = np.random.default_rng(0).lognormal(0, 2, (80, 1)), [], straightening.helps
    monkeypatch.setattr(straightening, "helps", lambda *given: made.append(1) or helps(*given))

    def is_bent(model, y, seed=0):
        return model.prepare(dataset(x, y), RandomSplit(), seed).preparation.bend.any()

    with choices.sharing({}):
        assert is_bent(ELM(), np.log(x))
        assert is_bent(ELM(hidden=5), np.log(x))
        assert len(made) == 1
        assert not is_bent(ELM(), x)
        for other in (Linear(), x), (ELM(), x, 1), (ELM(scaling="standard"), x):
            is_bent(*other)
    assert len(made) == 5
