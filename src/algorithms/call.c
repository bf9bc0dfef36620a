/* call.c: opens the graph, reads the usual arguments, and collects the rows. */
#include "graticule.h"

#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "algorithms/call.h"
#include "base/memory_limit.h"
#include "store/graph.h"

bool
algorithm_begin(AlgorithmCall *call, FunctionCallInfo fcinfo, int required)
{
    InitMaterializedSRF(fcinfo, 0);
    for (int i = 0; i < required; i++)
        if (PG_ARGISNULL(i))
            return false;
    *call = (AlgorithmCall){fcinfo, .memory = memory_limit_create_context("algorithm")};
    call->outer = MemoryContextSwitchTo(call->memory);
    call->graph = graph_open(text_to_cstring(PG_GETARG_TEXT_PP(0)), GRAPH_READ_STABLE);
    if (graph_model(call->graph) != MODEL_PROPERTY)
        fail(ERRCODE_FEATURE_NOT_SUPPORTED,
             "graph \"%s\" is an RDF graph, and algorithms need a property graph",
             graph_name(call->graph));
    return true;
}

Datum
algorithm_end(AlgorithmCall *call)
{
    graph_close(call->graph);
    MemoryContextSwitchTo(call->outer);
    MemoryContextDelete(call->memory);
    return (Datum) 0;
}

List *
texts_of(FunctionCallInfo fcinfo, int argument)
{
    ArrayIterator items = array_create_iterator(PG_GETARG_ARRAYTYPE_P(argument), 0, NULL);
    List *texts = NIL;
    bool is_null;

    for (Datum item; array_iterate(items, &item, &is_null);)
    {
        query_tick();
        if (!is_null)
            texts = lappend(texts, DatumGetTextPP(item));
    }
    return texts;
}

static const char *
optional_name(FunctionCallInfo fcinfo, int argument)
{
    return argument < 0 || PG_ARGISNULL(argument) ? NULL
                                                  : text_to_cstring(PG_GETARG_TEXT_PP(argument));
}

EdgeChoice
edge_choice_of(FunctionCallInfo fcinfo, int weight, int reverse_weight, int labels)
{
    EdgeChoice choice = {optional_name(fcinfo, weight), optional_name(fcinfo, reverse_weight), NIL,
                         !PG_ARGISNULL(labels)};
    ListCell *cell;

    if (choice.has_labels)
        choice.labels = texts_of(fcinfo, labels);
    foreach (cell, choice.labels)
        lfirst(cell) = text_to_cstring(lfirst(cell));
    return choice;
}

int
integer_of(FunctionCallInfo fcinfo, int argument, const char *name, int least)
{
    if (PG_ARGISNULL(argument) || PG_GETARG_INT32(argument) < least)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s must be at least %d", name, least);
    return PG_GETARG_INT32(argument);
}

void
put_value(AlgorithmCall *call, Datum value)
{
    const ReturnSetInfo *set = (ReturnSetInfo *) call->fcinfo->resultinfo;

    call->values[call->column++] = value;
    if (call->column < set->setDesc->natts)
        return;
    CHECK_FOR_INTERRUPTS();
    tuplestore_putvalues(set->setResult, set->setDesc, call->values, call->nulls);
    while (call->column > 0)
    {
        int column = --call->column;

        if (call->is_text[column])
            pfree(DatumGetPointer(call->values[column]));
        call->is_text[column] = call->nulls[column] = false;
    }
}

void
put_element(AlgorithmCall *call, TermId element)
{
    call->nulls[call->column] = element == TERM_NONE;
    call->is_text[call->column] = element != TERM_NONE;
    put_value(call,
              PointerGetDatum(element == TERM_NONE ? NULL : element_id_text(call->graph, element)));
}
