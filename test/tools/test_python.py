"""GeoPandas, GeoAlchemy2 and GeoDjango work in a database without PostGIS.

They are imported inside the tests, since that takes seconds.
"""

import io

import pytest
import shapely

from support import CHECKOUT
from support.database import column, fresh_database, value

PARIS, LYON = (2.35, 48.86), (4.83, 45.76)
METRES_APART = 392_309  # by pyproj's Geod


@pytest.fixture
def engine(database):
    import sqlalchemy

    engine = sqlalchemy.create_engine(f"postgresql+psycopg:///{database.info.dbname}")
    yield engine
    engine.dispose()


def test_geopandas(database, engine):
    import geopandas

    towns = geopandas.GeoDataFrame(
        {"name": ["Paris", "Lyon"]}, geometry=shapely.points([PARIS, LYON]), crs=4326
    ).to_crs(2154)
    for mode in ("fail", "replace", "append"):
        towns.to_postgis("towns", engine, if_exists=mode)
    assert value(database, "SELECT (type, srid)::text FROM geometry_columns") == "(POINT,2154)"
    back = geopandas.read_postgis("SELECT * FROM towns", engine, geom_col="geometry")
    assert back.crs.to_epsg() == 2154
    assert list(back.geometry) == list(towns.geometry) * 2


def test_geoalchemy2(engine):
    import sqlalchemy as sql
    from geoalchemy2 import Geography, Geometry, WKTElement
    from geoalchemy2.shape import from_shape, to_shape

    towns = sql.Table(
        "towns",
        sql.MetaData(),
        sql.Column("name", sql.Text),
        sql.Column("geom", Geometry("POINT", srid=4326)),
        sql.Column("geog", Geography("POINT")),
    )
    towns.create(engine)
    lyon = WKTElement(shapely.Point(LYON).wkt, srid=4326)
    paris = shapely.Point(PARIS)
    with engine.begin() as connection:
        connection.execute(
            towns.insert().values(name="Paris", geom=from_shape(paris, 4326), geog=paris.wkt)
        )
        query = sql.select(towns.c.geom, towns.c.geog, towns.c.geog.ST_Distance(lyon)).where(
            towns.c.geog.ST_DWithin(lyon, 400_000), towns.c.geom.intersects(lyon.ST_Buffer(5))
        )
        geom, geog, metres = connection.execute(query).one()
    assert (to_shape(geom), to_shape(geog), round(metres)) == (paris, paris, METRES_APART)
    reflected = sql.Table("towns", sql.MetaData(), autoload_with=engine).c
    assert [
        (c.type.name, c.type.geometry_type, c.type.srid, c.type.spatial_index)
        for c in reflected[1:]
    ] == [
        ("geometry", "POINT", 4326, True),
        ("geography", "POINT", 4326, True),
    ]


@pytest.fixture
def django_database(monkeypatch):
    """The backend is to create the extension."""
    import django
    from django.conf import settings
    from django.db import connection

    monkeypatch.syspath_prepend(CHECKOUT / "examples")
    with fresh_database(graticule=False) as database:
        default = {"ENGINE": "geodjango_backend", "NAME": database.info.dbname}
        settings.configure(DATABASES={"default": default}, INSTALLED_APPS=["django.contrib.gis"])
        django.setup()
        yield database
        connection.close()


def test_geodjango(django_database):
    from django.contrib.gis.db import models
    from django.contrib.gis.db.models import functions
    from django.contrib.gis.geos import Point, Polygon
    from django.contrib.gis.measure import D
    from django.core.management import call_command
    from django.db import connection

    class Town(models.Model):
        name = models.TextField()
        geom = models.PointField()
        geog = models.PointField(geography=True)
        grid = models.PointField(srid=2154)

        class Meta:
            app_label = "gis"

    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Town)
    assert column(django_database, "SELECT extname FROM pg_extension ORDER BY 1") == [
        "graticule",
        "plpgsql",
    ]
    paris, lyon = Point(PARIS, srid=4326), Point(LYON, srid=4326)
    for name, place in (("Paris", paris), ("Lyon", lyon)):
        Town.objects.create(name=name, geom=place, geog=place, grid=place)

    def names(**lookup):
        return [town.name for town in Town.objects.filter(**lookup).order_by("name")]

    assert names(geog__dwithin=(paris, D(km=300))) == ["Paris"]
    assert names(geom__distance_lt=(paris, D(km=400))) == ["Lyon", "Paris"]
    assert names(grid__dwithin=(lyon, D(m=10))) == ["Lyon"]
    assert names(geom__within=Polygon.from_bbox((4, 45, 5, 46))) == ["Lyon"]
    far = Town.objects.annotate(far=functions.Distance("geog", lyon)).latest("far")
    assert (far.geom, round(far.far.m)) == (paris, METRES_APART)
    assert Town.objects.aggregate(box=models.Extent("geom"))["box"] == (2.35, 45.76, 4.83, 48.86)
    assert connection.ops.spatial_ref_sys().objects.get(srid=2154).projected
    written = io.StringIO()
    call_command("inspectdb", "gis_town", stdout=written)
    assert "geog = models.PointField(geography=True)" in written.getvalue()
    assert "grid = models.PointField(srid=2154)" in written.getvalue()
