"""Each outside suite gives exactly the results that its baseline and the docs record."""

import pytest

from conformance import SUITE_NAMES, load_suite
from support import baseline
from support.conformance import run_suite


@pytest.mark.parametrize("name", SUITE_NAMES)
def test_suite_matches_its_baseline(name):
    departures = baseline.departures(run_suite(load_suite(name)))
    if departures:
        advice = f"If this is intended, run scripts/conformance {name} --update."
        pytest.fail("\n".join([*departures[:50], advice]), pytrace=False)
