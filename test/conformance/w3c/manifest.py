"""Reads W3C test manifests, and the files that they name."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode, Quad, parse

# By ending, as graph_load names them.
FORMATS = {".ttl": "turtle", ".trig": "trig", ".nt": "ntriples", ".nq": "nquads", ".rdf": "rdfxml"}


@dataclass(frozen=True)
class Site:
    """A folder, and the address that its files take as their base IRI."""

    folder: Path
    address: str

    def path(self, iri: str) -> Path:
        return self.folder / iri.removeprefix(self.address)

    def quads(self, iri: str) -> list[Quad]:
        return list(parse(path=self.path(iri), base_iri=iri, rename_blank_nodes=True, lenient=True))


class Node:
    """A term in an RDF document. Properties go by local name, which is unambiguous here."""

    def __init__(self, term: Any, objects: dict[tuple[Any, str], list[Any]]) -> None:
        self.term, self.objects = term, objects

    @property
    def text(self) -> str:
        return str(self.term.value)

    def all(self, name: str) -> list["Node"]:
        return [Node(term, self.objects) for term in self.objects.get((self.term, name), [])]

    def one(self, name: str) -> "Node":
        [node] = self.all(name)
        return node

    def members(self, name: str) -> Iterator["Node"]:
        """The members of the lists that a property gives."""
        for cell in self.all(name):
            while cell.all("first"):
                yield cell.one("first")
                cell = cell.one("rest")


def local_name(iri: str) -> str:
    return iri.rpartition("#")[2]


def instances(quads: list[Quad], class_name: str) -> list[Node]:
    objects = defaultdict(list)
    for quad in quads:
        objects[quad.subject, local_name(quad.predicate.value)].append(quad.object)
    return [
        Node(subject, objects)
        for (subject, name), terms in objects.items()
        if name == "type"
        and any(isinstance(t, NamedNode) and local_name(t.value) == class_name for t in terms)
    ]


def entries(site: Site, iri: str) -> Iterator[tuple[str, Node]]:
    """Each test of a manifest and of those it includes, with a name. Absent ones are left out."""
    folder = iri.removeprefix(site.address).rpartition("/")[0]
    for manifest in instances(site.quads(iri), "Manifest"):
        for included in manifest.members("include"):
            if site.path(included.text).exists():
                yield from entries(site, included.text)
        for test in manifest.members("entries"):
            name = local_name(test.text).rpartition("/")[2]
            yield f"{folder}/{name}".lstrip("/"), test
