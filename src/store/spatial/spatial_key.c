/* spatial_key.c: turns a geometry term into a key of the spatial tree. */
#include "graticule.h"

#include <float.h>
#include <math.h>

#include "utils/memutils.h"

#include "geometry/io/formats.h"
#include "store/spatial/spatial_key.h"
#include "value/rdf/geo_bounds.h"
#include "value/rdf/geo_literal.h"

/* Class 0 is for points. Each further one is 2^CLASS_STEP times the last, and the top is endless.
 */
#define CLASS_STEP 2
#define LEAST_EXPONENT (-20)
#define TOP_CLASS 32

double
size_class_limit(uint64 size_class)
{
    size_class %= CLASSES_PER_SRID;
    if (size_class >= TOP_CLASS)
        return INFINITY;
    return size_class == 0 ? 0 : ldexp(1, LEAST_EXPONENT + (int) size_class * CLASS_STEP);
}

static uint64
size_class_of(Box box)
{
    double size = Max(box.xmax - box.xmin, box.ymax - box.ymin);
    uint64 size_class = 0;

    /* The margin covers the rounding of the subtraction. */
    while (size_class < TOP_CLASS &&
           !(size * (1 + 4 * DBL_EPSILON) <= size_class_limit(size_class)))
        size_class++;
    return size_class;
}

static uint32
ordered_float(double value, float direction)
{
    float rounded = (float) Min(Max(value, -FLT_MAX), FLT_MAX);

    if (direction < 0 ? rounded > value : rounded < value)
        rounded = nextafterf(rounded, direction);
    return (uint32) term_from_float(rounded == 0 ? 0 : rounded);
}

uint32
ordinate_floor(double value)
{
    return isnan(value) ? 0 : ordered_float(value, -INFINITY);
}

uint32
ordinate_ceiling(double value)
{
    return isnan(value) ? PG_UINT32_MAX : ordered_float(value, INFINITY);
}

/* Runs of 1, 2, 4, 8, 16 and 32 bits, with gaps as wide between them. */
static const uint64 bit_runs[] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                  0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};

static uint64
spread_bits(uint64 bits)
{
    for (int step = 4; step >= 0; step--)
        bits = (bits | bits << (1 << step)) & bit_runs[step];
    return bits;
}

uint64
z_interleave(uint32 x, uint32 y)
{
    return spread_bits(x) | spread_bits(y) << 1;
}

uint32
z_extract(uint64 z)
{
    z &= Z_X_BITS;
    for (int step = 0; step <= 4; step++)
        z = (z | z >> (1 << step)) & bit_runs[step + 1];
    return z;
}

/* A literal is stored as its datatype's number, the IRI of one that has none, a zero and its
 * spelling. */
static const char kml_start[] = "\0" KML_LITERAL_IRI;

bool
spatial_takes_term(const TermEntry *term)
{
    return term->tag == TAG_GEOMETRY || term->tag == TAG_GEOMETRY_LITERAL ||
           (term->tag == TAG_LITERAL && term->length >= sizeof kml_start &&
            memcmp(term->data, kml_start, sizeof kml_start) == 0);
}

static const Geometry *
literal_geometry(const TermEntry *term)
{
    if (term->length < 2)
        return NULL;

    RdfText bytes = {term->data, (int) term->length};
    RdfTerm literal =
        term->tag == TAG_LITERAL
            ? rdf_typed_literal(rdf_text_after(bytes, sizeof kml_start), RDF_TEXT(KML_LITERAL_IRI))
            : rdf_literal(rdf_text_after(bytes, 2), (uint8) term->data[0]);
    GeoLiteral read;

    return geo_literal_read(&literal, &read) && geometry_srid(read.geometry) != SRID_UNKNOWN
               ? read.geometry
               : NULL;
}

static Box
box_of_term(const TermEntry *term, int32 *other_srid)
{
    static MemoryContext scratch;

    if (scratch == NULL)
        scratch = AllocSetContextCreate(TopMemoryContext, "spatial key", ALLOCSET_DEFAULT_SIZES);

    MemoryContext caller = MemoryContextSwitchTo(scratch);
    char *problem;
    const Geometry *geometry = term->tag == TAG_GEOMETRY
                                   ? geometry_from_any_wkb(term->data, term->length, &problem)
                                   : literal_geometry(term);
    Box box = geometry != NULL ? geometry_box(geometry) : EMPTY_BOX;
    int32 srid = geometry != NULL ? geometry_srid(geometry) : SRID_UNKNOWN;

    *other_srid = srid == SRID_LON_LAT ? SRID_UNKNOWN : srid;
    if (term->tag != TAG_GEOMETRY)
        box = geo_lon_lat_bounds(box, srid);
    MemoryContextSwitchTo(caller);
    MemoryContextReset(scratch);
    return box;
}

bool
spatial_key(const TermEntry *term, uint64 number, Key *key)
{
    if (!spatial_takes_term(term))
        return false;

    int32 other_srid;
    Box box = box_of_term(term, &other_srid);

    if (box_is_empty(box))
        return false;

    uint32 x = ordinate_floor(box.xmin);
    uint32 y = ordinate_floor(box.ymin);
    uint64 reach = z_interleave(ordinate_ceiling(box.xmax) - x, ordinate_ceiling(box.ymax) - y);

    uint64 size_class = size_class_of(box) + (uint32) other_srid * CLASSES_PER_SRID;

    *key = (Key){{size_class, z_interleave(x, y), reach, term_make(term->tag, number)}};
    return true;
}
