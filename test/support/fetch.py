"""Downloads the outside suites and data from pinned sources. Each keeps its own licence.

Nothing downloaded is built or run, and a folder that is there already is left alone.
"""

import argparse
import gzip
import json
import shutil
import tarfile
import tempfile
import urllib.request
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatch
from itertools import accumulate
from pathlib import Path
from typing import Any

import shapely

from support.shared import SHARED

TINKERPOP = "apache/tinkerpop", "4d74b360eeb9f7a2b4f62e2fda77d8d9239680cf"
W3C = "w3c/rdf-tests", "ad541a5f0479f0798608c4801369d97b8e08b36f"
GEOS = "libgeos/geos", "c389f532d25fe6228861d9b19339f9cb57ca4bdb"  # 3.14.1
GEOSPARQL = "OpenLinkSoftware/GeoSPARQLBenchmark", "879e0746e74c1327f74e57366104bcf1a6d63fb1"
OPENCYPHER = "opencypher/openCypher", "677cbafabb8c3c5eed458fd3b1ec0daec8d67d23"  # 2024.3
GRAPHALYTICS = "ldbc/ldbc_graphalytics", "7b8bde76cf7aab5e90b25ecd4b38829e2f98b292"
JSON_LD = "w3c/json-ld-api", "92f07705a0c0ac27aa9bc6fe1322dcc9fad0114d"
LSQB = "ldbc/lsqb", "8f20b3d9059117f8d6e0725efcf361b9448dde56"
LSQB_SPARQL = "ldbc/lsqb", "bf842173da87a3ff474e285b00b10634f7023127"
LSQB_PEOPLE = "kuzudb/kuzu", "a39382f611f59a39d39e5709f77fc033b50b237a"
AIR_ROUTES = "krlawrence/graph", "586b88275f1c4e7dfa487851e9692e595ba933d2"
NATURAL_EARTH = "nvkelso/natural-earth-vector", "v5.1.2"
WORLD_ATLAS = "https://unpkg.com/world-atlas@2.0.2"
US_ATLAS = "https://unpkg.com/us-atlas@3.0.1"

# Known failures, reproductions of crashes, and very large files.
GEOS_LEFT_OUT = (
    "failure/*",
    "general/MISSING",
    "misc/Segfaults.xml",
    "*-geos-188.xml",
    "*-geos-234.xml",
    "*-geos-398.xml",
    "*-geos-994.xml",
    "*-geos-997-union-slow.xml",
    "*/TestOverlay-stmlf.xml",
)
# Protocols, and entailment regimes.
W3C_LEFT_OUT = (
    "*/entailment/*",
    "*/service-description/*",
    "*protocol/*",
    "*/http-rdf-update/*",
    "*/rdf-semantics/*",
    "*/rdf-mt/*",
)

Point = tuple[float, float]


def download(address: str) -> bytes:
    with urllib.request.urlopen(address, timeout=60) as response:
        return bytes(response.read())


def repository_file(source: tuple[str, str], path: str) -> bytes:
    return download(f"https://raw.githubusercontent.com/{source[0]}/{source[1]}/{path}")


def unpack(
    source: tuple[str, str], folder: Path, places: dict[str, str], left_out: Iterable[str] = ()
) -> None:
    """Writes each file whose path starts with a key of places, under that key's value."""
    address = f"https://github.com/{source[0]}/archive/{source[1]}.tar.gz"
    with (
        urllib.request.urlopen(address, timeout=60) as response,
        tarfile.open(fileobj=response, mode="r|gz") as archive,
    ):
        for member in archive:
            path = member.name.partition("/")[2]
            start = next((start for start in places if path.startswith(start)), None)
            if start is None or not member.isfile() or ".." in path.split("/"):
                continue
            target = (places[start] + path.removeprefix(start)).lstrip("/")
            if not any(fnmatch(target, pattern) for pattern in left_out):
                content = archive.extractfile(member)
                assert content
                (folder / target).parent.mkdir(parents=True, exist_ok=True)
                (folder / target).write_bytes(content.read())


def in_place(*paths: str) -> dict[str, str]:
    return {path: path for path in paths}


def write_table(path: Path, header: list[str], rows: Iterable[list[Any]]) -> None:
    """The last value of a row is a geometry."""
    with gzip.open(path, "wt", encoding="utf-8") as file:
        print(*header, "wkb", sep="\t", file=file)
        for *values, geometry in rows:
            cells = (r"\N" if cell is None else cell for cell in values)
            print(*cells, shapely.to_wkb(geometry, hex=True), sep="\t", file=file)


def topojson_shapes(topology: dict[str, Any], layer: str) -> Iterator[tuple[str, str, Any]]:
    """The name, id and polygons of each shape, exactly as quantized: nothing is repaired."""
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]

    def arc(number: int) -> list[Point]:
        steps = topology["arcs"][max(number, ~number)]
        xs, ys = (
            [total * scale[axis] + shift[axis] for total in accumulate(s[axis] for s in steps)]
            for axis in (0, 1)
        )
        return list(zip(xs, ys, strict=True))[:: -1 if number < 0 else 1]

    def ring(numbers: list[int]) -> list[Point]:
        points = arc(numbers[0])[:1] + [point for number in numbers for point in arc(number)[1:]]
        return points + points[:1] * (4 - len(points))

    def polygon(rings: list[list[int]]) -> shapely.Polygon:
        return shapely.Polygon(ring(rings[0]), [ring(hole) for hole in rings[1:]])

    for shape in topology["objects"][layer]["geometries"]:
        if shape["type"] == "Polygon":
            geometry = polygon(shape["arcs"])
        else:
            geometry = shapely.multipolygons([polygon(rings) for rings in shape["arcs"]])
        yield shape["properties"]["name"], shape.get("id"), geometry


def fetch_tinkerpop(folder: Path) -> None:
    features = "gremlin-test/src/main/resources/org/apache/tinkerpop/gremlin/test/features/"
    places = {features: "features/"} | in_place("data/", "LICENSE", "NOTICE")
    unpack(TINKERPOP, folder, places, ["*.kryo", "*.groovy", "data/*.txt", "data/air-routes.*"])


def fetch_opencypher(folder: Path) -> None:
    places = {"tck/features/": "features/", "tck/graphs/": "graphs/"}
    unpack(OPENCYPHER, folder, places | in_place("LICENSE", "NOTICE"))


def fetch_w3c(folder: Path) -> None:
    unpack(W3C, folder, in_place("sparql/", "rdf/", "LICENSE.md"), W3C_LEFT_OUT)


def fetch_w3c_protocol(folder: Path) -> None:
    parts = ("protocol/", "graph-store-protocol/")
    places = {f"sparql/sparql11/{part}": part for part in parts}
    unpack(W3C, folder, places | in_place("LICENSE.md"), ["*.html"])


def fetch_geos(folder: Path) -> None:
    unpack(GEOS, folder, {"tests/xmltester/tests/": ""} | in_place("COPYING"), GEOS_LEFT_OUT)


def fetch_geosparql(folder: Path) -> None:
    unpack(GEOSPARQL, folder, {"src/main/resources/gsb_": "gsb_"} | in_place("LICENSE", "COPYING"))


def fetch_graphalytics(folder: Path) -> None:
    graphs = "graphalytics-validation/src/main/resources/validation-graphs/"
    unpack(GRAPHALYTICS, folder, {graphs: ""} | in_place("LICENSE"), ["ffm/*"])


def fetch_json_ld(folder: Path) -> None:
    names = ("toRdf", "fromRdf", "expand/er56-in.jsonld", "LICENSE.md")
    unpack(JSON_LD, folder, {f"tests/{name}": name for name in names}, ["*.html"])


def fetch_lsqb(folder: Path) -> None:
    queries = (f"{language}/q" for language in ("cypher", "sql"))
    data = ("data/social-network-sfexample-", "data/social-network-sf0.003-")
    others = ("sql/schema.sql", "sql/views.sql", "expected-output/", "LICENSE.txt", "NOTICE.txt")
    unpack(LSQB, folder, in_place(*queries, *data, *others))
    unpack(LSQB_SPARQL, folder, in_place("sparql/q"))
    people = folder / "data/social-network-sf0.1-persons-only"
    people.mkdir()
    edges = (
        "City_isPartOf_Country Person_hasInterest_Tag Person_isLocatedIn_City Person_knows_Person"
    )
    for name in ("City", "Country", "Person", "Tag", *edges.split()):
        table = repository_file(LSQB_PEOPLE, f"dataset/lsqb-sf01/{name}.csv")
        (people / f"{name}.csv").write_bytes(table)
    (people / "LICENSE.md").write_bytes(repository_file(LSQB_PEOPLE, "dataset/lsqb-sf01/README.md"))


def fetch_air_routes(folder: Path) -> None:
    for name in ("latest-nodes.csv", "latest-edges.csv", "small-latest.graphml"):
        data = repository_file(AIR_ROUTES, f"sample-data/air-routes-{name}")
        (folder / f"air-routes-{name}").write_bytes(data)
    (folder / "LICENSE").write_bytes(repository_file(AIR_ROUTES, "LICENSE"))


def fetch_natural_earth(folder: Path) -> None:
    layers = {
        "countries": ("admin_0_countries", "NAME adm0_a3=ADM0_A3 CONTINENT POP_EST"),
        "places": ("populated_places_simple", "name country=adm0name iso_a2 pop_max"),
        "rivers": ("rivers_lake_centerlines", "name class=featurecla scalerank"),
    }
    for name, (layer, columns) in layers.items():
        collection = json.loads(repository_file(NATURAL_EARTH, f"geojson/ne_10m_{layer}.geojson"))
        fields = [column.split("=") for column in columns.split()]
        rows = (
            [*(each["properties"][f[-1]] for f in fields), shapely.geometry.shape(each["geometry"])]
            for each in collection["features"]
            if each["geometry"] and each["geometry"]["coordinates"]
        )
        write_table(folder / f"{name}-10m.tsv.gz", [field[0].lower() for field in fields], rows)
    shapes = topojson_shapes(json.loads(download(f"{WORLD_ATLAS}/countries-10m.json")), "countries")
    write_table(folder / "countries-10m-quantized.tsv.gz", ["name", "iso_n3"], map(list, shapes))
    (folder / "LICENSE.world-atlas").write_bytes(download(f"{WORLD_ATLAS}/LICENSE"))


def fetch_counties(folder: Path) -> None:
    shapes = topojson_shapes(json.loads(download(f"{US_ATLAS}/counties-10m.json")), "counties")
    rows = ([name, fips, fips[:2], geometry] for name, fips, geometry in shapes)
    write_table(folder / "counties.tsv.gz", ["name", "fips", "state_fips"], rows)
    (folder / "LICENSE").write_bytes(download(f"{US_ATLAS}/LICENSE"))


FOLDERS: dict[str, Callable[[Path], None]] = {
    "suites/tinkerpop": fetch_tinkerpop,
    "suites/opencypher-tck": fetch_opencypher,
    "suites/w3c": fetch_w3c,
    "suites/w3c-protocol": fetch_w3c_protocol,
    "suites/geos": fetch_geos,
    "suites/geosparql": fetch_geosparql,
    "suites/graphalytics": fetch_graphalytics,
    "suites/json-ld": fetch_json_ld,
    "suites/lsqb": fetch_lsqb,
    "data/air-routes": fetch_air_routes,
    "data/natural-earth": fetch_natural_earth,
    "data/us-counties": fetch_counties,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/fetch", description=__doc__)
    parser.add_argument("start", nargs="?", default="", help="only folders so named, such as data")
    start = parser.parse_args().start
    for name, fetch in FOLDERS.items():
        target = SHARED / name
        if name.startswith(start) and not target.exists():
            print(f"Fetching {target}", flush=True)
            target.parent.mkdir(parents=True, exist_ok=True)
            # A folder appears only once it is whole.
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                partial = Path(scratch, "partial")
                partial.mkdir()
                fetch(partial)
                shutil.move(partial, target)


if __name__ == "__main__":
    main()
