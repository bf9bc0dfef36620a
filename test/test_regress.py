"""The pg_regress files of sql/, which make installcheck runs too."""

import os
import subprocess

import pytest

from support import CHECKOUT


@pytest.mark.parametrize("name", sorted(path.stem for path in CHECKOUT.glob("sql/*.sql")))
def test_output_is_as_expected(name, tmp_path):
    run = subprocess.run(
        [CHECKOUT / "scripts/server", "regress", name],
        env=os.environ | {"GRATICULE_RESULTS": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if run.returncode != 0:
        differences = tmp_path / "regression.diffs"
        pytest.fail(differences.read_text() if differences.exists() else run.stdout, pytrace=False)
