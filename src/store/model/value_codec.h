/*
 * value_codec.h: the bytes under which the dictionary keeps a value.
 *
 * A value is a letter for its type and then its content. Numbers in it are big-endian, and text
 * and collections start with a count, so the bytes are the same on every host.
 */
#ifndef STORE_VALUE_CODEC_H
#define STORE_VALUE_CODEC_H

#include "value/property/value.h"

#define STORED_VALUE_MAX_DEPTH 100

/* Appends the value. False, with the type that is to blame, if a graph cannot hold it. */
extern bool value_encode(StringInfo out, Value value, ValueType *refused);

/* The result does not point into the bytes. Raises XX001 if they are damaged. */
extern Value value_decode(const char *bytes, Size length);

/* The same for bare EWKB. */
extern Value value_decode_geometry(const char *bytes, Size length);

/* Whether they would decode to a VALUE_DATETIME without a named zone. */
extern bool value_bytes_are_datetime(const char *bytes, Size length);

#endif
