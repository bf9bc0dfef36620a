"""The suite runner notices what it is there to notice."""

import os
import signal

import pytest

from support import baseline, figures
from support.cluster import Cluster
from support.conformance import Case, NonPass, Outcome, Run, Suite, Verdict, run_suite
from support.database import value


def test_cases_are_classified_and_a_lost_backend_is_survived():
    def raising(state):
        return lambda connection: connection.execute(f"DO $$BEGIN RAISE SQLSTATE '{state}'; END$$")

    def lose_backend(connection):
        os.kill(connection.info.backend_pid, signal.SIGTERM)
        connection.execute("SELECT pg_sleep(10)")

    def answer_wrongly(connection):
        raise NonPass(Verdict.WRONG, "different rows")

    checks = [
        (raising("0A000"), Verdict.UNSUPPORTED),
        (raising("22023"), Verdict.ERROR),
        (raising("XX000"), Verdict.CRASH),
        (answer_wrongly, Verdict.WRONG),
        (lose_backend, Verdict.CRASH),
        (lambda connection: connection.execute("SELECT 1"), Verdict.PASS),
    ]
    cases = [Case(str(number), check) for number, (check, _) in enumerate(checks)]
    run = run_suite(Suite("sample", lambda: cases))
    assert [outcome.verdict for outcome in run.outcomes] == [verdict for _, verdict in checks]


def sample_run(**verdicts):
    return Run("sample", [Outcome(Case(name, print), v, "why") for name, v in verdicts.items()])


@pytest.fixture
def recorded_checkout(tmp_path, monkeypatch):
    for module in (baseline, figures):
        monkeypatch.setattr(module, "CHECKOUT", tmp_path)
    (tmp_path / "test/conformance").mkdir(parents=True)
    (tmp_path / "README.md").write_text("<!-- generated: sample score --><!-- end -->")
    baseline.record(sample_run(a=Verdict.PASS, b=Verdict.WRONG))
    return tmp_path


def test_a_recorded_run_does_not_depart(recorded_checkout):
    assert "1 of 2" in (recorded_checkout / "README.md").read_text()
    assert baseline.departures(sample_run(a=Verdict.PASS, b=Verdict.WRONG)) == []


def test_regressions_stale_entries_and_stale_figures_depart(recorded_checkout):
    assert baseline.departures(sample_run(a=Verdict.ERROR, b=Verdict.PASS)) == [
        "stale entry: b",
        "was pass, now error: a: why",
    ]
    assert baseline.departures(sample_run(a=Verdict.PASS, b=Verdict.WRONG, c=Verdict.PASS)) == [
        "stale figures: README.md"
    ]


def test_a_standby_follows_a_private_cluster(cluster):
    with Cluster() as standby, standby.follow(cluster).start().connect() as connection:
        assert value(connection, "SELECT pg_is_in_recovery()")
