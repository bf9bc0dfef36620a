/*
 * json_scan.h: steps through JSON text in place.
 *
 * GeoJSON's members come in any order and its numbers by the million, so its reader wants to go
 * back to a value and to parse numbers where they lie, which the server's parser does not allow.
 */
#ifndef GEOMETRY_JSON_SCAN_H
#define GEOMETRY_JSON_SCAN_H

#include "geometry/io/reader.h"

/* Room for any key or name that GeoJSON gives a meaning to. */
typedef struct JsonWord
{
    char text[96];
} JsonWord;

/* Reads a string. It is cut to fit, and characters outside ASCII become "?". */
extern bool json_read_word(Reader *reader, JsonWord *word);

/* Checks and passes over any value. */
extern bool json_skip(Reader *reader);

/* Reads an object. For each member, visit must read or skip the value. */
typedef bool (*JsonMemberVisitor)(Reader *reader, const char *key, void *state);
extern bool json_read_object(Reader *reader, JsonMemberVisitor visit, void *state);

/* Reads an array. For each item, visit must read or skip it. */
typedef bool (*JsonItemVisitor)(Reader *reader, void *state);
extern bool json_read_array(Reader *reader, JsonItemVisitor visit, void *state);

/* Reads a GeoJSON "crs" value. One that names no system of ours gives SRID 0. */
#define NO_CRS (-1) /* for null */
extern bool read_geojson_crs(Reader *reader, int32 *srid);

#endif
