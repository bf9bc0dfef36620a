"""The same corpus put to PostGIS, which checks the harness and gives the score to beat."""

from conformance.geos import cases, minor_version
from support.conformance import Suite
from support.database import Connection, install_postgis, value


def prepare(connection: Connection) -> None:
    install_postgis(connection)
    connection.execute(f"ALTER DATABASE {connection.info.dbname} SET search_path = postgis")


def version(connection: Connection) -> str:
    return minor_version(value(connection, "SELECT postgis.postgis_lib_version()"))


SUITE = Suite("postgis", cases, prepare, version)
