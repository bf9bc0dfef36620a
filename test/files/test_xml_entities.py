"""An entity gives its text or an error, wherever it stands and whatever the DTD leaves unread."""

import psycopg
import pytest

from support.database import column, value

RDF = 'rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:e:"'
DOCUMENTS = [
    ("graphml", '<graphml><graph><node id="caf&x;"/></graph></graphml>'),
    ("graphml", '<graphml><key id="k"/><node id="1"><data key="k">caf&x;</data></node></graphml>'),
    ("rdfxml", f'<{RDF}><rdf:Description e:name="caf&x;"/></rdf:RDF>'),
    ("rdfxml", f'<{RDF}><n:T xmlns:n="urn:caf&x;"/></rdf:RDF>'),
]
UNKNOWN = [
    "",
    'SYSTEM "absent.dtd"',
    """[<!ENTITY % p "<!ENTITY y 'a'>"> %p; <!ENTITY x "&#233;">]""",
    '[<!ENTITY % p SYSTEM "absent.dtd"> %p; <!ENTITY x "&#233;">]',
    'SYSTEM "absent.dtd" [<!ENTITY x "&y;"> <!ENTITY y "&eacute;">]',
    'SYSTEM "absent.dtd" [<!ENTITY x "&#38;eacute;">]',
]
KNOWN = [
    '[<!ENTITY x "&#233;">]',
    'SYSTEM "absent.dtd" [<!ENTITY x "&y;"> <!ENTITY y "&#233;"> <!ENTITY unused "&z;">]',
    '[<!ENTITY x "&#233;"> <!ENTITY % p SYSTEM "absent.dtd"> %p; <!-- &z; -->]',
]


@pytest.fixture
def load(module_database):
    def exported(format_name, dtd, body, encoding="utf-8"):
        model, form = ("rdf", "ntriples") if format_name == "rdfxml" else ("property", "csv")
        document = f"<!DOCTYPE root {dtd}>{body}".encode(encoding)
        with module_database.transaction(force_rollback=True):
            module_database.execute("SELECT graph_create('g', %s)", [model])
            value(module_database, "SELECT graph_load('g', %s, %s)", document, format_name)
            return "\n".join(column(module_database, "SELECT graph_export('g', %s)", form))

    return exported


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("format_name, body", DOCUMENTS)
def test_references(load, format_name, body, encoding):
    for dtd in KNOWN:
        assert "café" in load(format_name, dtd, body, encoding)
    for dtd in UNKNOWN:
        with pytest.raises(psycopg.errors.InvalidTextRepresentation, match="undefined entity"):
            load(format_name, dtd, body, encoding)


@pytest.mark.parametrize(
    "declaration, content",
    [
        ('<!ATTLIST node id CDATA "caf&x;">', "<node/>"),
        ("""<!ENTITY n "<node id='caf&x;'/>">""", "&n;"),
    ],
    ids=["a default", "a tag inside an entity"],
)
def test_attributes_from_the_dtd(load, declaration, content):
    body = f"<graphml>{content}</graphml>"
    assert "café&" in load("graphml", f'SYSTEM "a" [<!ENTITY x "é&amp;">{declaration}]', body)
    with pytest.raises(psycopg.errors.InvalidTextRepresentation, match='undefined entity "x"'):
        load("graphml", f'SYSTEM "a" [{declaration}]', body)


@pytest.mark.parametrize("dtd", ["", '<!DOCTYPE Point SYSTEM "absent.dtd">'])
def test_in_gml(module_database, dtd):
    document = f'{dtd}<Point srsName="EPSG:&x;4326"><pos>1 2</pos></Point>'
    with pytest.raises(psycopg.errors.InvalidTextRepresentation):
        value(module_database, "SELECT ST_GeomFromGML(%s)", document)
