"""The harnesses of the outside suites."""

import importlib

from support.conformance import Suite

SUITE_NAMES = ("geos", "tinkerpop", "cypher", "w3c", "jsonld", "geosparql")

# Run only when named: a peer may crash the server that the other tests share.
PEER_NAMES = ("geos.postgis",)


def load_suite(name: str) -> Suite:
    suite: Suite = importlib.import_module(f"conformance.{name}").SUITE
    return suite
