"""Runs an outside suite. Each suite's harness says only what its cases are and how to judge one."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import psycopg

from support.database import Connection, connect, fresh_database

CASE_TIMEOUT = "30s"

# Carries out the steps of one Gherkin scenario.
Player = Callable[[Any, Connection], None]


class Verdict(StrEnum):
    """The classes of result. Their values appear in baselines and in the docs."""

    PASS = "pass"
    EXCLUDED = "excluded"  # cannot be put to this product at all
    DISPUTED = "disputed"  # the suite's own answer is in doubt
    UNSUPPORTED = "unsupported"  # refused with 0A000
    ERROR = "error"
    WRONG = "wrong"
    TIMEOUT = "timeout"
    CRASH = "crash"  # a lost backend, or XX000


class NonPass(Exception):
    """Raised by a case. Equal reasons group in reports, so particulars belong in the detail."""

    def __init__(self, verdict: Verdict, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.verdict, self.reason, self.detail = verdict, reason, detail


@dataclass(frozen=True)
class Case:
    """check returns if the case passes. It raises NonPass, or lets a database error through.

    Its connection is in autocommit mode, and a new one after a crash: keep nothing in a session.
    """

    name: str
    check: Callable[[Connection], None]
    group: str = "all"  # its row in the docs' table
    source: str = ""  # the query, to show with a failure


@dataclass(frozen=True)
class Suite:
    """A harness is a module of test/conformance with one of these named SUITE."""

    name: str
    cases: Callable[[], Iterable[Case]]
    prepare: Callable[[Connection], None] = lambda connection: None  # once, in a new database
    variant: Callable[[Connection], str] = lambda connection: ""  # each has its own baseline


@dataclass(frozen=True)
class Outcome:
    case: Case
    verdict: Verdict
    reason: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Run:
    name: str  # of the suite and its variant
    outcomes: list[Outcome]


def is_refusal(error: psycopg.Error) -> bool:
    """Whether an error can satisfy a case that expects one. A crash or a gap cannot."""
    return classify(error).verdict is Verdict.ERROR


def classify(error: psycopg.Error) -> NonPass:
    fatal = error.diag.severity_nonlocalized in ("FATAL", "PANIC")
    if fatal or (error.sqlstate is None and isinstance(error, psycopg.OperationalError)):
        return NonPass(Verdict.CRASH, "the backend was lost", str(error))
    verdicts = {"0A000": Verdict.UNSUPPORTED, "57014": Verdict.TIMEOUT, "XX000": Verdict.CRASH}
    message = re.sub(r" at line \d+, column \d+", "", error.diag.message_primary or str(error))
    return NonPass(verdicts.get(error.sqlstate or "", Verdict.ERROR), message, str(error))


def judge(case: Case, connection: Connection) -> Outcome:
    try:
        case.check(connection)
    except (NonPass, psycopg.Error) as error:
        failure = error if isinstance(error, NonPass) else classify(error)
        reason = " ".join(failure.reason.split())[:160]
        return Outcome(case, failure.verdict, reason, failure.detail)
    return Outcome(case, Verdict.PASS)


def run_cases(cases: Iterable[Case], dbname: str) -> list[Outcome]:
    """Judges each case, and carries on after one that takes the backend down."""
    options = f"-c statement_timeout={CASE_TIMEOUT} -c jit=off"
    outcomes = []
    connection = connect(dbname, options=options)
    for case in cases:
        outcomes.append(judge(case, connection))
        if connection.closed:
            connection = connect(dbname, options=options)
        else:
            connection.rollback()
    connection.close()
    return outcomes


def run_suite(suite: Suite, pattern: str = "") -> Run:
    """Runs the cases whose names match a regular expression, in a database of their own."""
    cases = [case for case in suite.cases() if re.search(pattern, case.name)]
    if len({case.name for case in cases}) < len(cases):
        raise ValueError(f"two cases of {suite.name} share a name")
    with fresh_database() as connection:
        suite.prepare(connection)
        name = "-".join(filter(None, [suite.name, suite.variant(connection)]))
        return Run(name, run_cases(cases, connection.info.dbname))
