/* template.c: fills the template of a CONSTRUCT, an INSERT or a DELETE from solutions. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/template.h"

static bool
has_blank(const PatternTerm *term)
{
    if (term->kind == PATTERN_TRIPLE)
        return has_blank(&term->parts[0]) || has_blank(&term->parts[2]);
    return term->kind == PATTERN_BLANK;
}

Template
template_make(Execution *execution, const List *quads, TermId graph)
{
    memory_limit_reserve(list_length(quads) * sizeof(Fact));

    Template template = {.execution = execution,
                         .quads = quads,
                         .constants = palloc(list_length(quads) * sizeof(Fact)),
                         .blanks = palloc(execution->query->blank_count * sizeof(TermId)),
                         .made = row_set_make(FACT_COLUMNS)};

    for (int i = 0; i < list_length(quads); i++)
    {
        const QuadPattern *quad = list_nth(quads, i);

        query_tick();
        for (int column = 0; column < FACT_COLUMNS; column++)
        {
            const PatternTerm *term = &quad->terms[column];

            template.constants[i].term[column] =
                term->kind == PATTERN_ABSENT ? graph : execution_fixed_term(execution, term);
            template.has_blanks |= has_blank(term);
        }
    }
    return template;
}

static TermId
fill_term(Template *template, const PatternTerm *term, const TermId *row)
{
    Execution *execution = template->execution;
    TermId parts[3];

    switch (term->kind)
    {
        case PATTERN_VARIABLE:
            return row[term->variable];
        case PATTERN_BLANK:
            if (template->blanks[term->blank] == TERM_NONE)
                template->blanks[term->blank] = blank_node_new(execution->call->blank_nodes);
            return template->blanks[term->blank];
        case PATTERN_TRIPLE:
            for (int i = 0; i < 3; i++)
                parts[i] = fill_term(template, &term->parts[i], row);
            return rdf_triple_id(execution->graph, parts, MISSING_IS_LOCAL);
        default:
            return execution_fixed_term(execution, term);
    }
}

static void
fill_once(Template *template, const TermId *row)
{
    memset(template->blanks, 0, template->execution->query->blank_count * sizeof(TermId));
    for (int i = 0; i < list_length(template->quads); i++)
    {
        const QuadPattern *quad = list_nth(template->quads, i);
        Fact fact = template->constants[i];

        query_tick();
        for (int column = 0; column < FACT_COLUMNS; column++)
            if (fact.term[column] == TERM_NONE)
                fact.term[column] = fill_term(template, &quad->terms[column], row);
        if (quad->terms[FACT_EXTRA].kind != PATTERN_ABSENT &&
            (fact.extra == TERM_NONE || rdf_id_kind(fact.extra) > RDF_IRI))
            continue;
        if (rdf_ids_form_triple(fact.term))
            row_set_add(&template->made, fact.term);
    }
}

void
template_fill(Template *template, const TermId *row, int64 count)
{
    /* Only new blank nodes can make one occurrence of a solution differ from the next. */
    for (int64 i = 0; i < (template->has_blanks ? count : 1); i++)
        fill_once(template, row);
}
