/* template.h: fills the template of a CONSTRUCT, an INSERT or a DELETE from solutions. */
#ifndef SPARQL_TEMPLATE_H
#define SPARQL_TEMPLATE_H

#include "engine/row_set.h"
#include "sparql/execution.h"

typedef struct Template
{
    Execution *execution;
    const List *quads;
    Fact *constants; /* by quad */
    bool has_blanks;
    TermId *blanks; /* of the current solution, by number */

    /* The distinct quads made so far, as rows of FACT_COLUMNS ids, some of them local. */
    RowSet made;
} Template;

/* graph is where quads go that name none; TERM_NONE for the default graph. */
extern Template template_make(Execution *execution, const List *quads, TermId graph);

/* Adds to made, leaving out the quads that have an unbound variable or are not legal RDF. */
extern void template_fill(Template *template, const TermId *row, int64 count);

static inline Fact
template_quad(const Template *template, int64 number)
{
    Fact fact;

    memcpy(fact.term, row_set_row(&template->made, number), sizeof fact.term);
    return fact;
}

#endif
