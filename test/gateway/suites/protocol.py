"""The W3C's HTTP exchanges for the SPARQL Protocol and the Graph Store Protocol."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection
from io import BytesIO
from typing import Any
from urllib.parse import urlparse

from rdflib import RDF, RDFS, Graph, Namespace
from rdflib.compare import isomorphic
from rdflib.query import Result

from support.conformance import Case, NonPass, Suite, Verdict
from support.database import Connection
from support.gateway import ADMIN, Gateway
from support.shared import shared_path
from support.wire import authorization

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
HT = Namespace("http://www.w3.org/2011/http#")
CNT = Namespace("http://www.w3.org/2011/content#")
UT = Namespace("http://www.w3.org/2009/sparql/tests/test-update#")

# The suite leaves it to each runner to say where its endpoints are.
PATHS = {"/sparql/": "/store/sparql", "/gsp": "/store/data"}
RESULT_TYPES = {"boolean": "ASK", "tabular": "SELECT"}


def require(holds: bool, reason: str, detail: object) -> None:
    if not holds:
        raise NonPass(Verdict.WRONG, reason, str(detail))


def headers_of(message: Any) -> dict[str, str]:
    listed = message.value(HT.headers)
    fields = [] if listed is None else listed.items()
    return {str(field.value(HT.fieldName)): str(field.value(HT.fieldValue)) for field in fields}


def body_of(message: Any) -> bytes | None:
    body = message.value(HT.body)
    return (
        None
        if body is None
        else str(body.value(CNT.chars)).encode(str(body.value(CNT.characterEncoding)))
    )


def check_response(expected: Any, response: Any, body: bytes) -> None:
    names = {str(status.identifier).rpartition("#")[2] for status in expected[MF.expectedStatus]}
    own = {
        HTTPStatus(response.status).phrase.replace(" ", ""),
        f"StatusCode{response.status // 100}xx",
    }
    require(bool(names & own), "another status", f"{response.status} {body!r}")
    for name, text in headers_of(expected).items():
        require(response.headers[name] == text, "another header", response.headers)
    media_type = response.headers.get_content_type()
    form = str(expected.value(MF.expectedFormat))
    if form in RESULT_TYPES:
        result = Result.parse(BytesIO(body), content_type=media_type)
        require(result.type == RESULT_TYPES[form], "another kind of result", body)
        if (answer := expected.value(MF.expectedBoolean)) is not None:
            require(result.askAnswer == answer.value, "another answer", body)
    elif form == "RDF" or body_of(expected):
        graph = Graph().parse(data=body, format=media_type)
        if document := body_of(expected):
            require(
                isomorphic(graph, Graph().parse(data=document, format=media_type)),
                "another graph",
                body,
            )


def check(gateway: Gateway, test: Any, connection: Connection) -> None:
    connection.execute("SELECT sparql_update('store', 'DROP ALL')")
    for data in test[UT.graphData]:
        with open(urlparse(data.value(UT.graph).identifier).path) as file:
            load = "SELECT graph_load('store', %s::text, 'ntriples', named_graph => %s)"
            connection.execute(load, [file.read(), str(data.value(RDFS.label))])
    variables = dict(PATHS)
    for request in test.value(MF.action).value(HT.requests).items():
        target = str(request.value(HT.absolutePath))
        target = re.sub(r"^/sparql/|^/gsp|\$\w+\$", lambda found: variables[found[0]], target)
        with closing(HTTPConnection("127.0.0.1", gateway.port)) as http:
            headers = headers_of(request) | authorization(ADMIN)
            http.request(str(request.value(HT.methodName)), target, body_of(request), headers)
            response = http.getresponse()
            check_response(request.value(HT.resp), response, response.read())
        if name := request.value(HT.resp).value(MF.expectedLocation):
            variables[str(name)] = response.headers["Location"]


def cases(gateway: Gateway) -> Iterator[Case]:
    for path in sorted(shared_path("suites/w3c-protocol").glob("*/manifest*.ttl")):
        manifest = Graph().parse(path)
        for kind in (MF.ProtocolTest, MF.GraphStoreProtocolTest):
            for test in sorted(map(str, manifest.subjects(RDF.type, kind))):
                name = f"{path.parent.name}/{re.split('[#/]', test)[-1]}"
                yield Case(name, partial(check, gateway, manifest.resource(test)))


def prepare(connection: Connection) -> None:
    connection.execute("SELECT graph_create('store', 'rdf')")


@contextmanager
def suite(gateway: Gateway) -> Iterator[Suite]:
    yield Suite("w3c-protocol", partial(cases, gateway), prepare)
