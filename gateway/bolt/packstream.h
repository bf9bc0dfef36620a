/* packstream.h: Bolt's encoding of values. */
#ifndef BOLT_PACKSTREAM_H
#define BOLT_PACKSTREAM_H

#include "base/json.h"

/*
 * Takes one value from the front. It becomes typed GraphSON, as the extension takes parameters, so
 * a map is a g:Map.
 */
extern Json *unpack(Text *rest);

/* Takes the head of a structure. Returns its tag. */
extern int unpack_structure(Text *rest, int *field_count);

extern void pack_null(Buffer *out);
extern void pack_boolean(Buffer *out, bool truth);
extern void pack_integer(Buffer *out, int64_t number);
extern void pack_real(Buffer *out, double real);
extern void pack_text(Buffer *out, Text text);
extern void pack_string(Buffer *out, const char *string);

/* The items follow: for a map, each key and then its value. */
extern void pack_list(Buffer *out, size_t count);
extern void pack_map(Buffer *out, size_t count);
extern void pack_structure(Buffer *out, int tag, int field_count);

/* Untyped JSON whose numbers are integers. */
extern void pack_json(Buffer *out, const Json *json);

/* A value in the typed JSON of Cypher's results. */
extern void pack_result(Buffer *out, const Json *typed);

/* The first byte of a value. */
typedef enum Marker
{
    MARKER_TINY_STRING = 0x80, /* these four have a count in their low bits */
    MARKER_TINY_LIST = 0x90,
    MARKER_TINY_MAP = 0xA0,
    MARKER_STRUCTURE = 0xB0,
    MARKER_NULL = 0xC0,
    MARKER_REAL = 0xC1,
    MARKER_FALSE = 0xC2,
    MARKER_TRUE = 0xC3,
    MARKER_INTEGER = 0xC8, /* the low two bits of these say that 1, 2, 4 or 8 bytes follow */
    MARKER_BYTES = 0xCC,
    MARKER_STRING = 0xD0,
    MARKER_LIST = 0xD4,
    MARKER_MAP = 0xD8
} Marker;

/* The tags of the structures that are values. */
typedef enum Tag
{
    TAG_NODE = 'N',
    TAG_RELATIONSHIP = 'R',
    TAG_UNBOUND_RELATIONSHIP = 'r',
    TAG_PATH = 'P',
    TAG_DATE = 'D',
    TAG_TIME = 'T',
    TAG_LOCAL_TIME = 't',
    TAG_DATETIME = 'I',
    TAG_ZONED_DATETIME = 'i',
    TAG_LOCAL_DATETIME = 'd',
    TAG_DURATION = 'E',
    TAG_POINT = 'X',
    TAG_POINT_3D = 'Y'
} Tag;

#endif
