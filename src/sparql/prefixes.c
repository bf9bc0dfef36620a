/* prefixes.c: chooses among the IRIs that loads have given a prefix. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/prefixes.h"
#include "store/handle.h"
#include "store/model/rdf_terms.h"

static RdfText
whole_iri(const char *start, RdfText local)
{
    return rdf_text(psprintf("%s%.*s", start, local.length, local.data));
}

static List *
meanings_in_use(Graph *graph, const List *iris, RdfText local)
{
    List *used = NIL;
    ListCell *cell;

    foreach (cell, iris)
    {
        RdfTerm term = rdf_iri(whole_iri(lfirst(cell), local));

        query_tick();
        if (rdf_term_id(graph, &term, MISSING_IS_NONE) != TERM_NONE)
            used = lappend(used, lfirst(cell));
        pfree(unconstify(char *, term.text.data));
    }
    return used;
}

/* Where loads have given the prefix several IRIs, the graph must know the name under just one. */
bool
prefix_borrow(void *graph, BorrowedPrefix *prefix)
{
    const List *iris = graph_prefix_iris(graph, prefix->name.data);

    if (iris == NIL)
        return false;
    prefix->holds_for_all = list_length(iris) == 1;

    const List *used = prefix->holds_for_all ? iris : meanings_in_use(graph, iris, prefix->local);
    const List *meanings = used != NIL ? used : iris;

    if (list_length(meanings) > 1)
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("\"%s:%s\" could be <%s> or <%s>", rdf_text_excerpt(prefix->name),
                               rdf_text_excerpt(prefix->local),
                               rdf_text_excerpt(whole_iri(lsecond(meanings), prefix->local)),
                               rdf_text_excerpt(whole_iri(linitial(meanings), prefix->local))),
                        errdetail("The graph's loads gave its prefix both meanings."),
                        errhint("Declare the prefix with PREFIX.")));
    prefix->iri = linitial(meanings);
    return true;
}

bool
prefixes_still_hold(const void *request, void *graph)
{
    ListCell *cell;

    foreach (cell, ((const Request *) request)->borrowed)
    {
        const BorrowedPrefix *then = lfirst(cell);
        BorrowedPrefix now = {then->name, then->local};

        if (!prefix_borrow(graph, &now) || now.holds_for_all != then->holds_for_all ||
            strcmp(now.iri, then->iri) != 0)
            return false;
    }
    return true;
}
