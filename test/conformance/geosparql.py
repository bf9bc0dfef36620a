"""The GeoSPARQL compliance benchmark, judged by the W3C harness."""

import re
from collections.abc import Callable, Iterator
from xml.etree import ElementTree

import shapely
from pyoxigraph import Literal, RdfFormat, parse

from conformance.w3c.checks import Check, create_graph
from conformance.w3c.compare import by_value
from conformance.w3c.manifest import Node, Site, instances
from support.conformance import Case, NonPass, Suite, Verdict
from support.database import Connection
from support.shared import shared_path

GEO = "http://www.opengis.net/ont/geosparql#"
DEFAULT_CRS = "http://www.opengis.net/def/crs/OGC/1.3/CRS84"

# The published answers contradict DE-9IM, are malformed, or hold one engine's own figures. This
# split is model-labelled.
DISPUTED = re.compile(r"r19-(1-.|2-.|7-4|8-.|9-2)|r28-[23]|r29-[256]|r30-[25678]")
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


def without_layout(literal: Literal) -> Literal:
    """The benchmark's own rule: spaces and case do not count in WKT, nor layout in GML."""
    if literal.datatype.value == f"{GEO}wktLiteral":
        return Literal("".join(literal.value.lower().split()), datatype=literal.datatype)
    if literal.datatype.value == f"{GEO}gmlLiteral" and literal.value.strip():
        return Literal(ElementTree.canonicalize(literal.value.strip()), datatype=literal.datatype)
    return literal


def by_geometry(literal: Literal, computed: bool) -> Literal:
    """One spelling for a computed geometry, wherever its rings start and however they run."""
    if not computed:
        return without_layout(literal)
    try:
        crs, geometry = READERS[literal.datatype.value](literal.value)
    except (KeyError, ValueError, SyntaxError, shapely.errors.ShapelyError):
        return by_value(literal, computed)
    parts = shapely.normalize(shapely.simplify(shapely.get_parts(geometry), 0))
    return Literal(f"<{crs}> {sorted(part.wkt for part in parts)}", datatype=literal.datatype)


def disputed(check: Check) -> Callable[[Connection], None]:
    def check_disputed(connection: Connection) -> None:
        try:
            check(connection)
        except NonPass as failure:
            raise NonPass(Verdict.DISPUTED, failure.reason, failure.detail) from failure

    return check_disputed


def manifest_entry(site: Site, name: str) -> Node:
    """A query and its published answers, described as the W3C describes its tests."""
    answers = site.folder.glob(f"gsb_answers/query-{name}-alternative-*.srx")
    results = [f"query-{name}.srx", *sorted(path.name for path in answers)]
    turtle = f"""[] a <#QueryEvaluationTest>;
        <#action> [ <#query> <gsb_queries/query-{name}.rq>; <#data> <gsb_dataset/dataset.rdf> ];
        <#result> {", ".join(f"<gsb_answers/{result}>" for result in results)} ."""
    quads = list(parse(turtle, RdfFormat.TURTLE, base_iri=site.address))
    return instances(quads, "QueryEvaluationTest")[0]


def cases() -> Iterator[Case]:
    site = Site(shared_path("suites/geosparql"), "http://example.org/geosparql/")
    for path in sorted(site.folder.glob("gsb_queries/query-*.rq")):
        name = path.stem.removeprefix("query-")
        entailed = int(name[1:3]) >= FIRST_ENTAILMENT_REQUIREMENT
        entailment = "geosparql" if entailed else None
        check = Check(site, manifest_entry(site, name), by_geometry, entailment)
        if DISPUTED.fullmatch(name):
            yield Case(name, disputed(check), "disputed answers", check.source())
        else:
            group = "entailment and query rewrite" if entailed else "vocabulary and functions"
            yield Case(name, check, group, check.source())


SUITE = Suite("geosparql", cases, create_graph)
