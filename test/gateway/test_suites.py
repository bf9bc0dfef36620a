"""Each scenario gives over the wire what it gives in SQL, but for those of suites/differences.tsv.

By default a tenth of TinkerPop's are run, and with --long all of them.
"""

from pathlib import Path

import pytest

from gateway.suites import cypher, protocol, tinkerpop
from support import baseline
from support.conformance import Run, Verdict, judge
from support.gateway import Gateway

DIFFERENCES = Path(__file__).parent / "suites/differences.tsv"


@pytest.mark.parametrize(
    ("harness", "stride"),
    [(protocol, 1), (tinkerpop, 10), (cypher, 1)],
    ids=["protocol", "tinkerpop", "cypher"],
)
def test_suite(server, sql, harness, stride, long):
    with Gateway(server) as gateway, harness.suite(gateway) as suite:
        suite.prepare(sql)
        outcomes = [judge(case, sql) for case in list(suite.cases())[:: 1 if long else stride]]
    in_sql = baseline.recorded(Run("-".join(filter(None, [suite.name, suite.variant(sql)])), []))
    listed = {line.split("\t")[0] for line in DIFFERENCES.read_text().splitlines()}
    print(baseline.score(Run(suite.name, outcomes)), "pass")
    surprises = [
        f"{each.case.name}\t{each.verdict}\t{each.reason}\t{each.detail[:300]!r}"
        for each in outcomes
        if each.case.name not in in_sql
        and (each.verdict is Verdict.PASS) == (each.case.name in listed)
    ]
    assert outcomes
    assert not surprises, "\n".join(surprises)
