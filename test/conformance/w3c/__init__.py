"""The W3C's SPARQL and RDF suites."""

from collections.abc import Iterator

from conformance.w3c.checks import Check, create_graph
from conformance.w3c.manifest import Site, entries
from support.conformance import Case, Suite
from support.shared import shared_path

MANIFESTS = {
    "SPARQL 1.0": "sparql/sparql10/manifest.ttl",
    "SPARQL 1.1": "sparql/sparql11/manifest-all.ttl",
    "SPARQL 1.2": "sparql/sparql12/manifest.ttl",
    "RDF 1.1 and 1.2": "rdf/rdf12/manifest.ttl",
}


def cases() -> Iterator[Case]:
    site = Site(shared_path("suites/w3c"), "https://w3c.github.io/rdf-tests/")
    for group, manifest in MANIFESTS.items():
        for name, test in entries(site, site.address + manifest):
            check = Check(site, test)
            source = f"{site.path(check.subject)}\n{check.source()}"
            yield Case(name.partition("/")[2], check, group, source)


SUITE = Suite("w3c", cases, create_graph)
