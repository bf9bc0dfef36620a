/* call.h: one call of a sparql* SQL function, from its arguments to its end. */
#ifndef SPARQL_SQL_CALL_H
#define SPARQL_SQL_CALL_H

#include "engine/sql/call.h"
#include "sparql/parse/parse.h"
#include "store/model/rdf_terms.h"
#include "value/rdf/text_map.h"

typedef struct SparqlCall
{
    SqlCall *sql;
    MemoryContext context; /* these two are sql's */
    Graph *graph;
    BlankNodes *blank_nodes;
    uint64 solution_number; /* runs on through an update, so BNODE(text) never repeats a node */
    const char *base_iri;   /* or NULL */
    const Request *request;
    List *parameters;      /* for parameters_find */
    DatasetClause dataset; /* if it names any graph, it replaces the one in the text */

    /* For sparql_explain. */
    TextMap *namespaces; /* prefixes by their IRIs; NULL unless the plan is listed */
    bool measured;       /* count the rows and the time of each operator */
} SparqlCall;

/* Opens the graph and parses the text. */
extern SparqlCall *sparql_call_with_base(SqlCall *sql, const char *base_iri, RequestKind kind);

/* The same. The base IRI is the function's argument of that number. */
extern SparqlCall *sparql_call_create(SqlCall *sql, FunctionCallInfo fcinfo, int base_iri,
                                      RequestKind kind);

/*
 * sql_call_begin and then the above, for a function that does all its work in one go. The base IRI
 * follows argument number params. NULL if the graph's name or the text is.
 */
extern SparqlCall *sparql_call_begin(FunctionCallInfo fcinfo, int params, RequestKind kind);

/* The items of an argument of type text[], as C strings. NULL gives none. */
extern List *sparql_argument_strings(FunctionCallInfo fcinfo, int number);

/* From the arguments default_graphs, which has that number, and named_graphs, which follows it. */
extern void sparql_call_choose_dataset(SparqlCall *call, FunctionCallInfo fcinfo, int number);

/* Gives the call a new handle on its graph, after the last one was closed. */
extern void sparql_call_open(SparqlCall *call, GraphAccess access);

/* Stores the call's changes, switches back, and frees all that the call allocated. */
extern void sparql_call_end(SparqlCall *call);

/* Before any change: opens the graph again, for a write that cannot be run twice. */
extern void sparql_call_reopen_alone(SparqlCall *call);

#endif
