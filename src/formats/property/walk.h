/* walk.h: visits a property graph's elements, for the writers. */
#ifndef FORMATS_PROPERTY_WALK_H
#define FORMATS_PROPERTY_WALK_H

#include "formats/property/cell.h"

typedef struct WalkedElement
{
    Value element;
    Value id, label;
    Value from, to;              /* ids; null for a vertex */
    const ValueList *properties; /* those of one key are together */
    const ValueList *labels;     /* NULL unless it is a vertex with no label or several */
} WalkedElement;

typedef void (*ElementVisitor)(void *state, const WalkedElement *element);

/* kind is TAG_VERTEX or TAG_EDGE. What a visitor allocates is freed after its call. */
extern void walk_graph(Graph *graph, TermTag kind, ElementVisitor visit, void *state);

/* Appends strings as a JSON array. */
extern void labels_append_json(StringInfo out, const ValueList *labels);

/* A key with one type of value: a column of CSV, or a key of GraphML. */
typedef struct Attribute
{
    Value name;
    const CellType *type;
    bool many; /* some element has several such values */
} Attribute;

typedef struct Attributes
{
    ValueMap *numbers;
    List *all; /* in the order in which they are first met */
} Attributes;

extern Attributes attributes_survey(Graph *graph, TermTag kind);

/* The position in all of the attribute for a value of a key. */
extern int attribute_number(const Attributes *attributes, TermId key, Value value);

#endif
