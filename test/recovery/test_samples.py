"""The bytes that each version stored still open, and take writes."""

import pytest

from recovery import HERE, contents
from recovery.samples import restore
from support.graphs import gremlin, problems


@pytest.mark.parametrize("name", sorted(path.name for path in HERE.glob("samples/*.json.gz")))
def test_sample_opens(database, name):
    expected = restore(database, HERE / "samples" / name)
    assert contents(database) == expected
    gremlin(database, "roads", "g.V().property('seen', true)")
    database.execute("SELECT graph_pack('roads')")
    assert problems(database, "roads") == []
