"""The outside suites, put to the gateway through drivers, and judged by the harnesses that SQL has."""

from types import SimpleNamespace

import psycopg


def database_error(sqlstate: str, message: str) -> psycopg.Error:
    """A driver's error, as the harnesses would have had it from psycopg."""
    primary, _, detail = message.partition("\n")
    diag = SimpleNamespace(
        message_primary=primary, message_detail=detail, severity_nonlocalized="ERROR"
    )
    try:
        base = psycopg.errors.lookup(sqlstate)
    except KeyError:
        base = psycopg.DatabaseError
    error = type(base.__name__, (base,), {"diag": diag})(message)
    error.sqlstate = sqlstate
    return error
