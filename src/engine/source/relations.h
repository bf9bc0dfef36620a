/*
 * relations.h: what holds for all the edges of a relation, so that a query need not test each.
 *
 * Finding out reads the edges, and the answer is kept until the graph changes. So each function
 * takes the most edges that are worth reading, and is false if it does not know.
 */
#ifndef ENGINE_RELATIONS_H
#define ENGINE_RELATIONS_H

#include "lib/stringinfo.h"

#include "engine/engine.h"

extern bool relation_lacks_loops(Engine *engine, TermId relation, double most_edges);

/* Whether the vertex at one end, FACT_SUBJECT or FACT_OBJECT, always has a label. */
extern bool relation_implies_label(Engine *engine, TermId relation, FactColumn end, TermId label,
                                   double most_edges);

/* These pass the answers that a plan rests on to a parallel worker, which must make the same. */
extern void relation_verdicts_write(const Engine *engine, StringInfo message);
extern void relation_verdicts_read(Graph *graph, StringInfo message);

#endif
