/*
 * record.h: fills the columns that a caller declared with AS t(name type, ...).
 *
 * Each setter makes the common types directly, and any other through the value's text and the
 * type's input function, so modifiers and domains are checked. A value that does not fit raises
 * an error of class 22 that names the column. Datums are made in the current memory context.
 */
#ifndef VALUE_RECORD_H
#define VALUE_RECORD_H

#include "access/tupdesc.h"
#include "utils/jsonb.h"

#include "value/property/value.h"

typedef enum RecordColumnKind
{
    RECORD_SCALAR,
    RECORD_TEXT,
    RECORD_JSON, /* json or jsonb, which only record_set_jsonb fills properly */
    RECORD_ARRAY,
    RECORD_GEOMETRY /* a type of that name, ours or PostGIS's, or bytea */
} RecordColumnKind;

typedef struct RecordColumn
{
    const char *name;
    RecordColumnKind kind;
    Oid type;
    Oid base_type; /* differs for a domain */
    int32 modifier;
    FmgrInfo input;
    Oid input_parameter;
    struct RecordColumn *item; /* for RECORD_ARRAY: fill it, then call record_add_item */
    void *items;
    Datum *value;
    bool *is_null;
} RecordColumn;

/* values and nulls are ready for tuplestore_putvalues or heap_form_tuple. */
typedef struct Record
{
    int count;
    RecordColumn *columns;
    Datum *values;
    bool *nulls;
} Record;

/* Goes by the type's name, so that PostGIS's geometry and geography count as well as ours. */
extern bool sql_type_is_geometry(Oid type);

extern Record *record_create(TupleDesc description);

/* Starts a row with every column NULL. */
extern void record_clear(Record *record);

/* Ends a row: lets domains refuse the NULLs that are left. */
extern void record_finish(Record *record);

/* 2 if the name is the column's, 1 if it is but for case, else 0. */
extern int record_name_match(const RecordColumn *column, const char *name, Size length);

extern void record_set_text(RecordColumn *column, const char *text, Size length);
extern void record_set_boolean(RecordColumn *column, bool value);
extern void record_set_integer(RecordColumn *column, int64 value);
extern void record_set_real(RecordColumn *column, double value, bool single);
extern void record_set_decimal(RecordColumn *column, Numeric value);
extern void record_set_temporal(RecordColumn *column, Value value);
extern void record_set_jsonb(RecordColumn *column, Jsonb *value);

/* Takes the stored form. Text columns get EWKT, and bytea gets EWKB. */
extern void record_set_geometry(RecordColumn *column, const struct varlena *stored);

/* Moves what column->item holds, or NULL, to the array that record_set_array then ends. */
extern void record_add_item(RecordColumn *column);
extern void record_set_array(RecordColumn *column);

#endif
