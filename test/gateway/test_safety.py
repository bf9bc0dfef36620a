"""Who gets in, and from where: logins, origins, addresses and TLS."""

import base64
import re
import ssl
import subprocess
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection

import neo4j
import pytest
from gremlin_python.driver.client import Client

from support import CHECKOUT, wire
from support.database import value
from support.gateway import PASSWORD, READER, WRITER, Gateway, eventually, gateway_program

ASK = "/facts/sparql?query=ASK%7B%7D"


def request(gateway, headers, method="GET", target=ASK):
    with closing(HTTPConnection("127.0.0.1", gateway.port)) as connection:
        connection.request(method, target, headers=headers)
        return connection.getresponse()


def accepted(gateway, login):
    """Whether each of the three protocols lets the client run a query."""
    with wire.Bolt(gateway.bolt_port, login) as bolt, wire.WebSocket(gateway.port) as socket:
        status = socket.ask("people", "g.V().count()")["status"]["code"]
        if status == 407 and login:
            token = base64.b64encode("\0".join(["", *login]).encode()).decode()
            socket.write(wire.gremlin_request("authentication", sasl=token))
            status = socket.receive()["status"]["code"]
        http = request(gateway, wire.authorization(login)).status
        answers = (http, status, bolt.greeting[1].get("code"))
    if answers == (200, 200, None):
        return True
    assert answers == (401, 401 if login else 407, "Neo.ClientError.Security.Unauthorized")
    return False


def test_only_a_checked_password_gets_in(server, sql, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    with Gateway(server, dsn="user=admin") as gateway:
        assert accepted(gateway, WRITER)
        for login in [
            None, ("writer", "wrong"), ("writer", ""), ("", PASSWORD), ("nobody", PASSWORD),
            ("writer", PASSWORD * 200), ("x' user='admin", PASSWORD), ("forged\nline", "x"),
            ("writer", PASSWORD + "\0x"), ("postgres", "anything"), ("visitor", PASSWORD),
        ]:  # fmt: skip
            assert not accepted(gateway, login), login
        assert 'let "postgres" in without checking the password' in gateway.log()
        assert PASSWORD not in gateway.log() and "\nline" not in gateway.log()


def test_bolt_runs_nothing_before_a_login(server, sql):
    with (
        Gateway(server, "--anonymous=visitor") as gateway,
        wire.Bolt(gateway.bolt_port, greets=False) as bolt,
    ):
        assert bolt.ask(wire.RESET)[0] == wire.FAILURE
        assert bolt.wait_for_close() == b""


def test_an_anonymous_client_has_its_own_role_only(server, sql):
    update = "/facts/update?update=CLEAR+ALL"
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    with Gateway(server, "--anonymous=visitor", "--pool-size=1") as gateway:
        assert accepted(gateway, None)
        assert request(gateway, wire.authorization(("visitor", "anything"))).status == 401
        for login, status in [(WRITER, 204), (READER, 403), (WRITER, 204), (None, 401)]:
            assert (
                request(gateway, form | wire.authorization(login), "POST", update).status == status
            )


def test_a_changed_password_stops_working(gateway, sql, long):
    if not long:
        pytest.skip("waits ten seconds")
    sql.execute("CREATE ROLE leaver LOGIN PASSWORD 'old' IN ROLE reader")
    assert accepted(gateway, ("leaver", "old"))
    sql.execute("ALTER ROLE leaver PASSWORD 'new'")
    assert accepted(gateway, ("leaver", "new"))
    eventually(lambda: request(gateway, wire.authorization(("leaver", "old"))).status == 401)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example", "Origin": "http://localhost.rebound.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_sites_page_is_refused(gateway, headers):
    response = request(gateway, headers | wire.authorization(WRITER))
    assert (response.status, response.headers["Access-Control-Allow-Origin"]) == (403, None)
    with wire.WebSocket(gateway.port, WRITER, **headers) as socket:
        assert socket.status == 403


def test_an_allowed_origin_and_host(server, sql):
    page = {"Origin": "https://app.example", "Host": "graphs.example:8182"}
    with Gateway(
        server, "--allow-origin=https://app.example", "--allow-host=graphs.example"
    ) as gateway:
        preflight = request(gateway, page, "OPTIONS")
        assert (preflight.status, preflight.headers["Access-Control-Allow-Origin"]) == (
            204,
            page["Origin"],
        )
        assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
        assert request(gateway, page | wire.authorization(READER)).status == 200
        assert (
            request(gateway, page | {"Origin": "https://app.example.org"}, "OPTIONS").status == 403
        )
        with wire.WebSocket(gateway.port, READER, **page) as socket:
            assert socket.status == 101


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--listen=0.0.0.0"], "--insecure-no-tls"),
        (["--listen=::"], "--insecure-no-tls"),
        (["--tls-key=key"], "go together"),
        (["--tls-key=/none", "--tls-certificate=/none"], "cannot use"),
        (["--allow-origin=*"], "takes an origin"),
        (["--pool-size=0"], "takes a number"),
        (["--dsn=dbnam=gis"], "malformed"),
        (["--prot=1"], "try --help"),
    ],
)
def test_it_does_not_start_with(options, words):
    command = [gateway_program(), "--port=0", "--bolt-port=0", *options]
    run = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert (run.returncode, words in run.stderr) == (2, True), run.stderr


def test_tls(server, sql, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1,DNS:graphs.example"
    command = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes {subject}"
    subprocess.run(
        [*command.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True
    )
    context = ssl.create_default_context(cafile=certificate)
    with Gateway(server, f"--tls-certificate={certificate}", f"--tls-key={key}") as gateway:
        with closing(HTTPSConnection("127.0.0.1", gateway.port, context=context)) as connection:
            for host, status in [("graphs.example", 200), ("other.example", 403)]:
                connection.request("GET", ASK, headers=wire.authorization(READER) | {"Host": host})
                response = connection.getresponse()
                assert (response.status, bool(response.read())) == (status, True)
        url = gateway.gremlin.replace("ws:", "wss:")
        with closing(
            Client(url, "people", username="reader", password=PASSWORD, ssl_options=context)
        ) as client:
            assert len(client.submit("g.inject(1..20000).unfold()").all().result()) == 20000
        with neo4j.GraphDatabase.driver(gateway.bolt, auth=READER, ssl_context=context) as driver:
            assert (
                driver.execute_query("RETURN $x", x="x" * 200000, database_="people").records[0][0]
                == "x" * 200000
            )
        with pytest.raises(OSError):
            wire.Bolt(gateway.bolt_port, READER)
        with pytest.raises(OSError):
            wire.WebSocket(gateway.port, READER)
    eventually(
        lambda: (
            not value(
                sql, "SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'"
            )
        )
    )


def test_the_help_and_the_reference_list_the_same_options():
    text = subprocess.check_output([gateway_program(), "--help"], text=True)
    page = (CHECKOUT / "docs/reference/gateway.md").read_text()
    assert set(re.findall(r"--[a-z-]+", text)) == set(re.findall(r"`(--[a-z-]+)", page))
