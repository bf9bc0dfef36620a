/* call.h: one call of a sparql* SQL function, from its arguments to its end. */
#ifndef SPARQL_SQL_CALL_H
#define SPARQL_SQL_CALL_H

#include "fmgr.h"

#include "sparql/parse/parse.h"
#include "store/model/rdf_terms.h"
#include "value/rdf/text_map.h"

typedef struct SparqlCall
{
    MemoryContext context; /* counts against the memory limit */
    MemoryContext outer;
    Graph *graph;
    BlankNodes *blank_nodes;
    uint64 solution_number; /* runs on through an update, so BNODE(text) never repeats a node */
    const Request *request;
    List *parameters; /* for parameters_find */
    Engine *engine;   /* of the query, once it is planned */

    /* For sparql_explain. */
    TextMap *namespaces; /* prefixes by their IRIs; NULL unless the plan is listed */
    bool measured;       /* count the rows and the time of each operator */
} SparqlCall;

/*
 * Opens the graph and parses the text, which are the function's first two arguments. The
 * parameters are argument number params, and the base IRI is the next. Switches to the call's
 * memory context. NULL if the graph or the text is.
 */
extern SparqlCall *sparql_call_begin(FunctionCallInfo fcinfo, int params, RequestKind kind);

/* Gives the call a new handle on its graph, after the last one was closed. */
extern void sparql_call_open(SparqlCall *call, const char *name, GraphAccess access);

/* Stores the call's changes, switches back, and frees all that the call allocated. */
extern void sparql_call_end(SparqlCall *call);

#endif
