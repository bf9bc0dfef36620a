/* results.h: writes the results of a query as W3C JSON, XML, CSV or TSV, straight from ids. */
#ifndef RDF_RESULTS_H
#define RDF_RESULTS_H

#include "lib/stringinfo.h"

#include "store/model/rdf_terms.h"

typedef struct ResultFormat ResultFormat;
typedef struct ResultWriter ResultWriter;

/* "json", "xml", "csv" or "tsv"; NULL for any other name. */
extern const ResultFormat *result_format_find(const char *name);

/* Starts a document at the end of out. The names of the variables have no "?". */
extern ResultWriter *results_begin(const ResultFormat *format, Graph *graph, StringInfo out,
                                   const char *const *variables, int variable_count);

/* One solution: an id for each variable, TERM_NONE where it is unbound. */
extern void results_add(ResultWriter *writer, const TermId *solution);

/* For a caller that has emptied out, since a value that repeats is copied from earlier text. */
extern void results_forget_text(ResultWriter *writer);

extern void results_end(ResultWriter *writer);

/* The whole document for an ASK. */
extern void results_write_boolean(const ResultFormat *format, StringInfo out, bool answer);

#endif
