"""The GeoSPARQL compliance benchmark, whose manifests are in the W3C's form."""

import re
from collections.abc import Callable, Iterator
from xml.etree import ElementTree

import shapely
from pyoxigraph import Literal

from conformance.w3c.checks import Check, create_graph
from conformance.w3c.compare import by_value
from conformance.w3c.manifest import Site, entries
from support.conformance import Case, NonPass, Suite, Verdict
from support.database import Connection
from support.shared import shared_path

GEO = "http://www.opengis.net/ont/geosparql#"
DEFAULT_CRS = "http://www.opengis.net/def/crs/OGC/1.3/CRS84"
MANIFESTS = {
    "vocabulary and functions": "manifest.ttl",
    "entailment and query rewrite": "manifest-inference.ttl",
    "disputed": "manifest-disputed.ttl",
}
FIRST_ENTAILMENT_REQUIREMENT = 25


def read_wkt(text: str) -> tuple[str, shapely.Geometry]:
    crs, _, wkt = text.strip().rpartition(">")
    return crs.lstrip("<") or DEFAULT_CRS, shapely.from_wkt(wkt.strip())


def vertices(element: ElementTree.Element) -> list[tuple[float, float]]:
    numbers = [float(word) for word in re.findall(r"[^\s,]+", " ".join(element.itertext()))]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def gml_parts(element: ElementTree.Element) -> list[shapely.Geometry]:
    match element.tag.rpartition("}")[2]:
        case "Point":
            return [shapely.Point(vertices(element))]
        case "LineString" | "LinearRing":
            return [shapely.LineString(vertices(element))]
        case "Polygon":
            shell, *holes = map(vertices, element)
            return [shapely.Polygon(shell, holes)]
    return [part for child in element for part in gml_parts(child)]


def read_gml(text: str) -> tuple[str, shapely.Geometry]:
    root = ElementTree.fromstring(text.strip())
    return root.get("srsName", DEFAULT_CRS), shapely.GeometryCollection(gml_parts(root))


READERS = {f"{GEO}wktLiteral": read_wkt, f"{GEO}gmlLiteral": read_gml}


def by_geometry(literal: Literal) -> Literal:
    """One spelling for a computed geometry, wherever its rings start and however they run."""
    try:
        crs, geometry = READERS[literal.datatype.value](literal.value)
    except (KeyError, ValueError, SyntaxError, shapely.errors.ShapelyError):
        return by_value(literal)
    parts = shapely.normalize(shapely.simplify(shapely.get_parts(geometry), 0))
    return Literal(f"<{crs}> {sorted(part.wkt for part in parts)}", datatype=literal.datatype)


def disputed(check: Check) -> Callable[[Connection], None]:
    def check_disputed(connection: Connection) -> None:
        try:
            check(connection)
        except NonPass as failure:
            raise NonPass(Verdict.DISPUTED, failure.reason, failure.detail) from failure

    return check_disputed


def cases() -> Iterator[Case]:
    site = Site(shared_path("suites/geosparql"), "http://example.org/geosparql/")
    for group, manifest in MANIFESTS.items():
        for name, test in entries(site, site.address + manifest):
            entailed = int(name[1:3]) >= FIRST_ENTAILMENT_REQUIREMENT
            check = Check(site, test, by_geometry, "geosparql" if entailed else None)
            yield Case(
                name, disputed(check) if group == "disputed" else check, group, check.source()
            )


SUITE = Suite("geosparql", cases, create_graph)
