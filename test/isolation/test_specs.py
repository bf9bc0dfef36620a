"""Runs the specs in specs/ with pg_isolation_regress."""

import os
import subprocess
from pathlib import Path

import pytest

from support.database import program

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", sorted(path.stem for path in HERE.glob("specs/*.spec")))
def test_spec(database, tmp_path, name):
    pgxs = subprocess.check_output([os.environ.get("PG_CONFIG", "pg_config"), "--pgxs"], text=True)
    runner = Path(pgxs.strip()).parents[1] / "test/isolation/pg_isolation_regress"
    options = ["--bindir", program("psql").parent, "--inputdir", HERE, "--outputdir", tmp_path]
    subprocess.run([runner, *options, "--use-existing", "--dbname", database.info.dbname, name])
    result = (tmp_path / f"results/{name}.out").read_text()
    assert result == (HERE / f"expected/{name}.out").read_text()
