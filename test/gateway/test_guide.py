"""The clients in the gateway's guide run as they are written, and the extension builds without it."""

import os
import re
import subprocess
import sys

from support import CHECKOUT
from support.gateway import WRITER

GUIDE = (CHECKOUT / "docs/guide/gateway.md").read_text()


def test_the_examples(gateway, sql, tmp_path):
    sql.execute("SELECT graph_create('library', 'rdf'), graph_grant('library', 'writer', 'write')")
    (tmp_path / "books.ttl").write_text("<urn:emma> <urn:by> 'Austen' .")
    text = GUIDE.replace("localhost:8182", f"127.0.0.1:{gateway.port}")
    text = text.replace("localhost:7687", f"127.0.0.1:{gateway.bolt_port}")
    text = text.replace("app:secret", f'"{":".join(WRITER)}"')
    text = text.replace('"app"', repr(WRITER[0])).replace('"secret"', repr(WRITER[1]))
    commands = [
        [sys.executable, "-c", code] for code in re.findall(r"(?s)```python\n(.*?)```", text)
    ]
    commands += [["sh", "-ec", code] for code in re.findall(r"(?s)```sh\n(curl.*?)```", text)]
    environment = os.environ | {"no_proxy": "*"}
    outputs = [
        subprocess.check_output(each, cwd=tmp_path, env=environment, text=True) for each in commands
    ]
    for output, expected in zip(
        outputs, ["p.name='Ann'", "{'name': ['Bob']}", "urn:emma,urn:by,Austen"], strict=True
    ):
        assert expected in output


def test_make_passes_over_the_gateway_without_its_libraries():
    """The variable reaches the gateway's Makefile too, and stands for a library that is missing."""
    command = ["make", "-s", "-C", CHECKOUT, "gateway", "LIBRARIES=libmissing"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, "graticule-gateway is not built" in run.stderr) == (0, True)
