/* cell.h: values as text under a declared type, the way CSV and GraphML hold them. */
#ifndef FORMATS_PROPERTY_CELL_H
#define FORMATS_PROPERTY_CELL_H

#include "formats/property/builder.h"

typedef struct CellType
{
    const char *name;
    const char *alias;
    ValueType type;      /* VALUE_OPAQUE for GraphSON text, which can hold any value */
    const char *graphml; /* the nearest of GraphML's six */
    const char *example; /* for error messages */
} CellType;

/* Both ignore case. An unknown name gives NULL, or is an error of the builder's input. */
extern const CellType *cell_type_find(const char *name);
extern const CellType *cell_type_named(GraphBuilder *builder, const char *name);

/* A type under which this value's text reads back as the same value. */
extern const CellType *cell_type_of(Value value);

/* A string points into text. name is the property's, for error messages. */
extern Value cell_read(GraphBuilder *builder, const CellType *type, const char *name,
                       const char *text, size_t length);

extern void cell_write(StringInfo out, const CellType *type, Value value);

/* Whether text is a string, and this word in any letter case. */
extern bool cell_is_word(Value text, const char *word);

/* value_from_json, with the builder's position in its errors. */
extern Value cell_read_json(GraphBuilder *builder, const char *text, size_t length);

#endif
