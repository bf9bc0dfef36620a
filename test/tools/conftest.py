"""PostGIS's clients know nothing of the server's version, so CI runs them on one stack only."""

import os

import pytest


@pytest.fixture(autouse=True, scope="module")
def on_one_stack() -> None:
    if os.environ.get("CI") and os.environ.get("PG_CONFIG"):
        pytest.skip("CI runs the tools on the distribution's stack")
