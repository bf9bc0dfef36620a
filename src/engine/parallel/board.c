/* board.c: what both sides must work out in the same way. */
#include "graticule.h"

#include "common/hashfn.h"
#include "libpq/pqformat.h"

#include "engine/operators/operators.h"
#include "engine/parallel/board.h"

static List *
add_operators(List *operators, Operator *last)
{
    check_stack_depth();
    for (Operator *step = last; step != NULL; step = step->input)
    {
        operators = lappend(operators, step);
        for (int i = 0; i < list_length(step->branches); i++)
            operators = add_operators(operators, list_nth(step->branches, i));
    }
    return operators;
}

List *
board_operators(Operator *last)
{
    return add_operators(NIL, last);
}

static uint64
hash_more(uint64 hash, const void *bytes, Size length)
{
    return hash_bytes_extended(bytes, (int) length, hash);
}

static uint64
hash_operator(uint64 hash, const Operator *step)
{
    const char *name = step->class->name != NULL ? step->class->name : "";
    const ScanPlan *scan = scan_plan(step);

    hash = hash_more(hash, name, strlen(name) + 1);
    hash = hash_more(hash, &step->estimate, sizeof step->estimate);
    foreach_variable (variable, step->layout)
        hash = hash_more(hash, &variable, sizeof variable);
    for (int column = 0; scan != NULL && column < FACT_COLUMNS; column++)
    {
        const Place *place = &scan->pattern.places[column];

        hash = hash_more(hash, &place->variable, sizeof place->variable);
        hash = hash_more(hash, &place->id, sizeof place->id);
    }
    return hash;
}

uint64
board_hash_plan(const List *operators)
{
    uint64 hash = 0;

    for (int i = 0; i < list_length(operators); i++)
        hash = hash_operator(hash, list_nth(operators, i));
    return hash;
}

void
board_write_text(StringInfo brief, const void *bytes, Size length)
{
    pq_sendint32(brief, length);
    pq_sendbytes(brief, bytes, (int) length);
}

char *
board_read_text(StringInfo brief)
{
    int length = (int) pq_getmsgint(brief, 4);

    return memcpy(palloc0(length + 1), pq_getmsgbytes(brief, length), length);
}
