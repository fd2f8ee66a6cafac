import numpy as np
import pytest
from numpy.testing import assert_array_equal

import mhbench
from mhbench.models.fitted import saved


@pytest.mark.slow
@pytest.mark.parametrize("method", ["elm", "kelm", "linear"])
def test_a_bit_flipped_in_any_byte_gives_an_error_or_the_same_model(here, table, method):
    model = mhbench.fit(table[:20], method, out="m", runs=1).model
    sound, rng, refusals = (here / "m").read_bytes(), np.random.default_rng(0), 0
    x = table.to_numpy()[:, :3]
    for at, bit in enumerate(rng.integers(8, size=len(sound)).tolist()):
        (here / "m").write_bytes(sound[:at] + bytes([sound[at] ^ 1 << bit]) + sound[at + 1 :])
        try:
            assert_array_equal(saved.load(here / "m").predict(x), model.predict(x))
        except mhbench.UserError:
            refusals += 1
    assert refusals > len(sound) / 2


def test_a_damaged_model_gets_one_line_from_predict_and_export(here, cli):
    mhbench.fit("data.csv", "elm", out="m", runs=1)
    content = bytearray((here / "m").read_bytes())
    content[content.index(b"PK\1\2") + 8] ^= 1  # the first array now claims a password
    (here / "m").write_bytes(content)
    for line in "predict m data.csv --out p.csv", "export m --out m.mat":
        status, _, errors = cli(line)
        assert (status, errors.count("\n"), "damaged" in errors) == (2, 1, True)
