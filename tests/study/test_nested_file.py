import pytest

from mhbench.errors import UserError
from mhbench.study.folder import file


@pytest.mark.parametrize("opening, closing", [("[", "]"), ("{a = ", "}")])
def test_a_deeply_nested_study_file_gets_one_line(tmp_path, opening, closing):
    path = tmp_path / "deep.toml"
    path.write_text(f"datasets = {opening * 5000}1{closing * 5000}")
    with pytest.raises(UserError, match="not valid TOML at line 1"):
        file.read(path)
