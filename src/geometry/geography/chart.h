/* chart.h: flat maps of the earth around a chosen centre, on which GEOS can work. */
#ifndef GEOMETRY_CHART_H
#define GEOMETRY_CHART_H

#include "geometry/geography/geography.h"

/* All are in metres, which are true at the centre. */
typedef enum ChartKind
{
    CHART_EQUIDISTANT,  /* true at any distance from the centre, but takes a geodesic a point */
    CHART_GNOMONIC,     /* arcs are straight; shows less than a hemisphere */
    CHART_STEREOGRAPHIC /* shows all but the place opposite the centre */
} ChartKind;

typedef struct Chart
{
    ChartKind kind;
    Ellipsoid ellipsoid;
    double lon_lat[2];
    Vector centre, east, north;
    double east_scale, north_scale;
} Chart;

extern Chart chart_around(ChartKind kind, Vector centre, Ellipsoid ellipsoid);

/*
 * A stereographic chart that leaves out a place as far as possible from two geographies. Raises
 * 54000 if it finds none that is more than a chord away.
 */
extern Chart chart_of_all(const ArcTree *a, const ArcTree *b, double clearance);

/* These move the vertices only. Polygons that were cut at the antimeridian or a pole are joined. */
extern const Geometry *chart_project(const Chart *chart, const Geometry *geography);

/* Raises 54000 if the rings of the result would mean their other sides on a sphere. */
extern const Geometry *chart_unproject(const Chart *chart, const Geometry *flat);

#endif
