/* computation.c: evaluates by formula where that can tell, and asks the language about the rest. */
#include "graticule.h"

#include "engine/expression/computation.h"

void
computation_bind(Computation *computation, const Operator *input)
{
    computation->engine = input->engine;
    if (computation->variable == NO_VARIABLE)
        computation->reads = bms_intersect(computation->reads, input->layout);
    computation->columns = operator_columns(input, computation->reads);
    if (computation->formula != NULL)
        formula_bind(computation->formula, input);
}

void
computations_bind(const List *computations, const Operator *input)
{
    for (int i = 0; i < list_length(computations); i++)
        computation_bind(list_nth(computations, i), input);
}

VariableSet *
computations_add_reads(VariableSet *set, const List *computations)
{
    for (int i = 0; i < list_length(computations); i++)
        set = bms_add_members(set, ((const Computation *) list_nth(computations, i))->reads);
    return set;
}

static inline void
load_row(const Computation *computation, int number, TermId *row)
{
    const InputRef *column = computation->columns;

    query_tick();
    foreach_variable (variable, computation->reads)
        row[variable] = (**column++)[number];
}

const TermId *
computation_values(Computation *computation, int size)
{
    if (computation->variable != NO_VARIABLE)
        return *computation->columns[0];
    if (size > computation->capacity)
    {
        if (computation->values != NULL)
            pfree(computation->values);
        computation->capacity = Min(size * 4, BATCH_ROWS);
        computation->values = palloc(computation->capacity * sizeof(TermId));
    }

    TermId *values = computation->values;
    TermId *row = engine_borrow_row(computation->engine);
    bool has_values =
        computation->formula != NULL && formula_calculate(computation->formula, size, values);

    for (int number = 0; number < size; number++)
        if (!has_values || values[number] == TERM_NONE)
        {
            load_row(computation, number, row);
            values[number] = computation->evaluate(computation, row);
        }
    engine_return_row(computation->engine, computation->reads);
    return values;
}

static int
select_by_verdict(const uint8 *verdicts, RowNumber *rows, int count)
{
    int kept = 0;

    for (int i = 0; i < count; i++)
    {
        RowNumber number = rows[i];

        rows[kept] = number;
        kept += verdicts[number];
    }
    return kept;
}

int
computation_select(Computation *computation, int size, RowNumber *rows, int count)
{
    uint8 verdicts[BATCH_ROWS];
    Coverage coverage = computation->formula == NULL
                            ? COVERS_NONE
                            : formula_decide(computation->formula, size, verdicts);

    if (coverage != COVERS_ALL)
    {
        TermId *row = engine_borrow_row(computation->engine);

        for (int i = 0; i < count; i++)
            if (coverage == COVERS_NONE || verdicts[rows[i]] == UNDECIDED)
            {
                load_row(computation, rows[i], row);
                verdicts[rows[i]] = computation->test(computation, row);
            }
        engine_return_row(computation->engine, computation->reads);
    }
    return count == size ? select_rows(verdicts, size, true, rows)
                         : select_by_verdict(verdicts, rows, count);
}
