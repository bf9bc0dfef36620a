/*
 * model_mark.h: a graph's model as part of its definition, so that it outlasts its rows.
 *
 * The mark is the name of the primary key of the table "recent", which every kind of dump keeps.
 */
#ifndef STORE_MODEL_MARK_H
#define STORE_MODEL_MARK_H

#include "store/heap/tables.h"

extern const char *model_mark(GraphModel model);

/* A graph without a mark, such as one made by release 0.1.0, counts as a property graph. */
extern GraphModel marked_model(Tables *tables);

/* Gives the graph the mark, if it lacks it and nobody is in the way. */
extern void mark_model(Tables *tables, GraphModel model);

#endif
