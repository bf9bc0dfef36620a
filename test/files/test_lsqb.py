"""LSQB's files load as they are, and its queries give its counts."""

import pytest

from support import lsqb
from support.database import value
from support.graphs import problems


@pytest.mark.parametrize("language", ["cypher", "sparql"])
@pytest.mark.parametrize("scale", lsqb.FOLDERS)
def test_counts(database, scale, language):
    expected = lsqb.counts(scale)
    lsqb.load(database, "g", scale, language)
    statement = f"SELECT count FROM {language}_rows('g', %s) AS t(count bigint)"
    assert {n: value(database, statement, lsqb.query(n, language)) for n in expected} == expected
    assert problems(database, "g") == []
