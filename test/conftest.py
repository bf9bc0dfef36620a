"""Fixtures for every test. They need the private server: scripts/server start."""

import os
import shutil
from collections.abc import Generator, Iterator
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support import Missing
from support.cluster import Cluster, make_server_folder
from support.database import Connection, fresh_database, server_environment

# The same examples on every run, so that a failure is never luck.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--long", action="store_true", help="run the long forms of the tests")


def pytest_sessionstart() -> None:
    server_environment()


def pytest_unconfigure(config: pytest.Config) -> None:
    """Ends the output with a line of one fixed form, for CI to add up."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats:
        passed, failed, errors, skipped = (
            len(reporter.stats.get(outcome, []))
            for outcome in ("passed", "failed", "error", "skipped")
        )
        reporter.write_line(f"{passed} passed, {failed + errors} failed, {skipped} skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, None, None]:
    """Skips a test that lacks something optional. In CI nothing is optional."""
    try:
        return (yield)
    except Missing as missing:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(missing))


pytest_runtest_setup = pytest_runtest_call


@pytest.fixture
def database() -> Iterator[Connection]:
    """An autocommit connection to a new database, with graticule on the search path."""
    with fresh_database() as connection:
        yield connection


@pytest.fixture(scope="module")
def module_database() -> Iterator[Connection]:
    """The same, shared by the tests of one file."""
    with fresh_database() as connection:
        yield connection


@pytest.fixture(scope="module")
def postgis_database() -> Iterator[Connection]:
    """The same, with PostGIS too. support.database.use switches between them."""
    with fresh_database(postgis=True) as connection:
        yield connection


@pytest.fixture
def cluster() -> Iterator[Cluster]:
    """A running cluster of the test's own, with graticule in its database postgres."""
    with Cluster() as private:
        with private.initialize().start().connect() as connection:
            connection.execute("CREATE EXTENSION graticule")
        yield private


@pytest.fixture
def server_folder() -> Iterator[Path]:
    """Like tmp_path, but the server can read and write it too."""
    folder = make_server_folder()
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def long(request: pytest.FixtureRequest) -> bool:
    """Whether to run the long form of a test, which --long asks for."""
    return bool(request.config.getoption("--long"))
