"""The last commit installs from its archive and from a clone, away from this checkout."""

import json
import os
import re
import subprocess

import pytest

from support import CHECKOUT, Missing
from support.shared import SHARED, shared_path


def run(*command, folder, **variables):
    result = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def stated_version(file, name):
    return re.search(rf"(?m)^{name} = '?([\d.]+)", (CHECKOUT / file).read_text())[1]


def test_every_file_states_one_version():
    meta = json.loads((CHECKOUT / "META.json").read_text())
    assert (
        meta["version"]
        == meta["provides"]["graticule"]["version"]
        == stated_version("Makefile", "EXTVERSION")
        == stated_version("graticule.control", "default_version")
    )


@pytest.fixture
def archive(tmp_path):
    """The unpacked archive that make dist gives in a clone. The clone is tmp_path/clone."""
    if not (CHECKOUT / ".git").exists():
        raise Missing("this is not a git checkout")
    run("git", "clone", "--depth", "1", CHECKOUT.as_uri(), "clone", folder=tmp_path)
    run("make", "dist", folder=tmp_path / "clone")
    name = f"graticule-{stated_version('Makefile', 'EXTVERSION')}"
    run("unzip", "-q", f"clone/{name}.zip", folder=tmp_path)
    return tmp_path / name


def test_the_archive_is_the_clone(archive, tmp_path):
    assert run("diff", "-r", "-x", ".git", "-x", "*.zip", "clone", archive, folder=tmp_path) == ""


def test_the_archive_runs_the_main_example(archive):
    shared_path("data")
    variables = {"GRATICULE_SERVER": "", "GRATICULE_SHARED": str(SHARED), "COPT": "-O0 -g0"}
    files = ["-f", "examples/load.sql", "-f", "examples/two_flights.sql"]
    try:
        run("scripts/server", "start", folder=archive, **variables)
        output = run("scripts/server", "psql", "-qAt", *files, folder=archive, **variables)
    finally:
        run("scripts/server", "remove", folder=archive, **variables)
    assert "United States of America|416\nCanada|65\nMexico|59\n" in output
