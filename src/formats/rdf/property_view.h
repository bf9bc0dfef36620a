/*
 * property_view.h: reads a property graph as triples, with no copy.
 *
 *   label                  v:3 a :airport
 *   property               v:3 :code "AUS"
 *   edge                   v:3 :route v:1 .  e:7 rdf:reifies <<( v:3 :route v:1 )>>
 *   property of an edge    e:7 :dist 809
 *
 * A vertex property that has properties of its own is reified as an edge is, as p:9.
 */
#ifndef RDF_PROPERTY_VIEW_H
#define RDF_PROPERTY_VIEW_H

#include "formats/rdf/view_terms.h"
#include "store/cursor.h"

typedef struct ViewScan ViewScan;

/*
 * wanted is a set of WANT_ flags. With by_object, a predicate's triples are read by object. With
 * by_reifier, a triple comes once for each of its reifiers, which is its extra column; patterns
 * must then have a predicate.
 */
extern ViewScan *view_scan_open(Graph *graph, int wanted, bool by_object, bool by_reifier);

/* TERM_NONE in pattern matches anything. objects, unless NULL, limits an open object. */
extern void view_scan_seek(ViewScan *scanner, const Fact *pattern, const TermRange *objects);

/* As cursor_next. Parallel edges are one triple. */
extern bool view_scan_next(ViewScan *scanner, FactBatch *batch);

/* Straight after a seek: at least as many as it selected. */
extern int64 view_scan_estimate(ViewScan *scanner);

#endif
