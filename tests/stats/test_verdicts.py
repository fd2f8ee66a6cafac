from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mhbench.stats.significance import Estimate, pairs_needed
from mhbench.stats.splits import by_nadeau_and_bengio
from mhbench.stats.verdicts import compare_all


def shifted(*offsets, runs=30, noise=0.1):
    rng = np.random.default_rng(1)
    return rng.normal(10, 3, (runs, 1)) + offsets + rng.normal(0, noise, (runs, len(offsets)))


def with_both_levels(losses, **options):
    def corrected(i, j):
        gain = losses[:, j] - losses[:, i]
        return by_nadeau_and_bengio(gain[~np.isnan(gain)], 0.43)

    return compare_all(losses, on_new_data=corrected, **options)


def test_the_two_levels_of_a_verdict():
    found = with_both_levels(shifted(0, 0.12, 1))
    verdicts = [found[pair].verdict for pair in [(0, 1), (0, 2), (1, 0), (2, 0)]]
    assert verdicts == ["+", "++", "−", "−−"]
    assert found[0, 2].interval[0] < 1 < found[0, 2].interval[1]
    assert (found[0, 2].wins, found[0, 2].ties, found[0, 2].losses) == (30, 0, 0)


def test_runs_alone_have_only_the_first_level():
    found = compare_all(shifted(0, 1))[0, 1]
    assert found.verdict == "+"
    assert np.isnan(found.p_new)


def test_rank_sum_ignores_the_pairing():
    assert compare_all(shifted(0, 0.5), paired=False)[0, 1].verdict == "="


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize(("methods", "reference", "family"), [(2, 0, 1), (7, 0, 6), (7, 5, 21)])
def test_too_few_runs_is_not_called_no_difference(methods, reference, family, paired):
    def verdict(runs):
        losses = shifted(*range(0, 100 * methods, 100), runs=runs)
        return compare_all(losses, paired=paired, reference=reference)[0, 1].verdict

    needed = pairs_needed(family, 0.05, paired)
    assert (verdict(needed - 1), verdict(needed)) == ("?", "+")


def test_rivals_among_themselves_do_not_hide_a_loss_to_one_of_them():
    """Nine runs can give 2/2⁹, which passes among 7 comparisons but not among 28."""
    found = with_both_levels(shifted(*range(8), runs=9), reference=1)
    assert (found[1, 0].verdict, found[1, 0].p_holm) == ("−−", pytest.approx(7 * 2 / 2**9))
    assert found[2, 0].verdict == "?"


def test_identical_methods_tie_even_in_few_runs():
    found = with_both_levels(shifted(0, 0, runs=3, noise=0))[0, 1]
    assert (found.verdict, found.p_holm, found.ties) == ("=", 1, 3)


def test_a_pair_is_tested_on_the_runs_that_both_have():
    losses = shifted(0, 1, 2)
    losses[:20, 1] = losses[20:, 2] = np.nan
    found = with_both_levels(losses)
    assert [found[pair].pairs for pair in [(0, 1), (0, 2), (1, 2)]] == [10, 20, 0]
    assert found[1, 2].verdict == "?"


@given(arrays(float, (12, 3), elements=st.integers(0, 6)), st.permutations(range(3)))
def test_verdicts_do_not_depend_on_the_order_of_methods(losses, order):
    losses = losses + np.array([0, 2, 5])
    before, after = (with_both_levels(each) for each in (losses, losses[:, order]))
    for (i, j), found in after.items():
        assert found.verdict == before[order[i], order[j]].verdict
        assert found.p_holm == pytest.approx(before[order[i], order[j]].p_holm)


def test_a_double_sign_needs_both_tests_to_point_one_way():
    def verdict(gain):
        return compare_all(shifted(0, 1), on_new_data=lambda *_: Estimate(gain, 0.1, 50))[
            0, 1
        ].verdict

    assert [verdict(gain) for gain in (1, 0.1, -1)] == ["++", "+", "+"]


@pytest.mark.parametrize(("gain", "verdict"), [(1, "++"), (0.1, "="), (-1, "−−")])
@pytest.mark.parametrize("runs", [4, 30])
def test_methods_without_random_numbers_are_judged_by_the_rows_alone(gain, verdict, runs):
    losses = np.tile([[1, 1 + gain], [5, 5 + gain]], (runs // 2, 1)).astype(float)
    found = compare_all(losses, on_new_data=lambda *_: Estimate(gain, 0.1, 50), folds=2)
    assert (found[0, 1].verdict, found[1, 0].expected.gain) == (verdict, -gain)
    assert np.isnan([found[0, 1].p, found[0, 1].p_holm]).all()


def test_without_a_test_for_new_data_such_methods_get_one_sign():
    losses = np.tile([1.0, 2.0], (4, 1))
    assert compare_all(losses, on_new_data=lambda *_: Estimate(1), folds=1)[0, 1].verdict == "+"


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["random", "grouped K-fold", "fixed file, grouped", "ordered, horizon 3", "rolling"],
)
def test_equally_good_methods_rarely_earn_a_double_sign(name):
    """A short form of the simulation in the manual; at α = 0.05, 5 of 100 are expected."""
    script = run_path(str(Path(__file__).parents[2] / "experiments" / "verdict_rates.py"))
    found = script["rates"](script["DESIGNS"][name], 100)
    assert found["equal: any sign"] > 0.3
    assert found["equal: double sign"] <= 0.11
    assert found["unequal: ++"] > 0.15


def test_drifting_errors_rarely_earn_a_double_sign():
    script = run_path(str(Path(__file__).parents[2] / "experiments" / "verdict_rates.py"))
    found = script["rates"](script["DESIGNS"]["ordered, drifting errors"], 100)
    assert found["equal: double sign"] <= 0.11
    assert found["too few stretches"] > 0.3
