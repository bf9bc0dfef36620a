"""GeoDjango's PostGIS backend, except that it creates the extension graticule before migrations."""

from django.contrib.gis.db.backends.postgis import base


class DatabaseWrapper(base.DatabaseWrapper):
    def prepare_database(self) -> None:
        with self.cursor() as cursor:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS graticule")
        self.close()  # a new connection looks up the new types
