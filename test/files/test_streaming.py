"""psql alone streams a file in, by the script that the manual gives."""

import gzip
import re
import subprocess

import pytest

from support import CHECKOUT
from support.database import program, value

MANUAL = (CHECKOUT / "docs/guide/loading.md").read_text()

# Private memory cannot be sampled during a call, so the peak counts too, less the shared buffers.
PEAK = r"""SELECT substring(s FROM 'VmHWM:\s*(\d+)')::int - substring(s FROM 'RssShmem:\s*(\d+)')::int
           FROM pg_read_file('/proc/self/status') AS s;
           \! sed -n 's/VmHWM:\s*\([0-9]*\).*/\1/p' /proc/$PPID/status
"""


def stream(connection, folder, vertices):
    """The peak kilobytes of the server and of psql."""
    [(options, script)] = re.findall(
        r"(?s)psql (--single-transaction.*?) <<'END'\n(.*?)END", MANUAL
    )
    with gzip.open(folder / "roads.json.gz", "wt", compresslevel=0) as file:
        for n in range(vertices):
            file.write(f'{{"id": {n}, "properties": {{"a": [{{"value": "{n:0100}"}}]}}}}\n')
    connection.execute("SELECT graph_create('roads')")
    target = ["--host", connection.info.host, "--dbname", connection.info.dbname]
    output = subprocess.check_output(
        [program("psql"), "-XqAt", *target, *options.split()],
        input=f"SET maintenance_work_mem = '4MB'; SET graticule.cache_size = '4MB';\n{script}{PEAK}",
        cwd=folder,
        text=True,
    )
    assert value(connection, "SELECT vertices FROM graphs") == vertices
    assert value(connection, "SELECT count(*) FROM pg_largeobject_metadata") == 0
    connection.execute("SELECT graph_drop('roads')")
    return [int(line) for line in output.split()[-2:]]


def test_ten_times_the_size_takes_no_more_memory(database, tmp_path, long):
    """The usual size is that of the air routes, with 60,000 elements. A vertex takes 150 bytes."""
    usual = 600_000 if long else 60_000
    small, large = (stream(database, tmp_path, count) for count in (usual, 10 * usual))
    assert large == pytest.approx(small, abs=25_000)  # the file grows by 80 MB or more
