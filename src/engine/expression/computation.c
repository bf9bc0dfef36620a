/* computation.c: evaluates by formula where that can tell, and asks the language about the rest. */
#include "graticule.h"

#include "engine/expression/computation.h"

/* So many answers take 4 MB. They stay only if that many more have been spared by then. */
#define MOST_ANSWERS (1 << 17)
#define ANSWER_BYTES 32

static bool
forget_answers(void *state)
{
    Computation *computation = state;

    id_map_free(&computation->answers);
    computation->spared = 0;
    return true;
}

void
computation_bind(Computation *computation, const Operator *input)
{
    computation->engine = input->engine;
    if (computation->variable == NO_VARIABLE)
        computation->reads = bms_intersect(computation->reads, input->layout);
    computation->columns = operator_columns(input, computation->reads);
    computation->needed_columns = operator_columns(input, computation->needs);
    formula_bind(computation->formula, input);
    computation->remembers &= bms_membership(computation->reads) == BMS_SINGLETON;
    computation->answers.memory = input->engine->context;
    if (computation->remembers)
        engine_add_renewal(input->engine, forget_answers, computation);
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

static TermId
ask(const Computation *computation, int number, TermId *row, bool for_verdict)
{
    const InputRef *column = computation->columns;

    query_tick();
    foreach_variable (variable, computation->reads)
        row[variable] = (**column++)[number];
    return for_verdict ? computation->test(computation, row)
                       : computation->evaluate(computation, row);
}

static void
remember(Computation *computation, TermId term, TermId answer)
{
    IdMap *answers = &computation->answers;

    if (answers->count < answers->capacity ||
        (answers->count < MOST_ANSWERS &&
         engine_has_room(computation->engine, 4.0 * ANSWER_BYTES * answers->count)))
        *id_map_enter(answers, term) = (int64) ~answer;
    else if (computation->spared < answers->count)
    {
        forget_answers(computation);
        computation->remembers = false;
    }
}

/* A held id may stand for another value in each batch. Answers are inverted, so that none is 0. */
static inline TermId
recall_or_ask(Computation *computation, int number, TermId *row, bool for_verdict)
{
    TermId term = computation->remembers ? (*computation->columns[0])[number] : TERM_NONE;

    if (!computation->remembers || term_tag(term) == TAG_HELD)
        return ask(computation, number, row, for_verdict);

    int64 known = id_map_get(&computation->answers, term);
    TermId answer = known != 0 ? ~(TermId) known : ask(computation, number, row, for_verdict);

    if (known != 0)
        computation->spared++;
    else
        remember(computation, term, answer);
    return answer;
}

/* Marks the rows that are worth the language's time. */
static void
find_complete_rows(const Computation *computation, int size, bool *restrict is_complete)
{
    memset(is_complete, true, size);
    for (int i = bms_num_members(computation->needs) - 1; i >= 0; i--)
    {
        const TermId *ids = *computation->needed_columns[i];

        for (int row = 0; row < size; row++)
            is_complete[row] &= ids[row] != TERM_NONE;
    }
}

static void
ask_for_values(Computation *computation, int size)
{
    TermId *row = engine_borrow_row(computation->engine);
    bool is_complete[BATCH_ROWS];

    find_complete_rows(computation, size, is_complete);
    for (int number = 0; number < size; number++)
        if (computation->values[number] == TERM_NONE && is_complete[number])
            computation->values[number] = recall_or_ask(computation, number, row, false);
    engine_return_row(computation->engine, computation->reads);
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

    Coverage coverage = computation->formula == NULL
                            ? COVERS_NONE
                            : formula_calculate(computation->formula, size, computation->values);

    if (coverage == COVERS_NONE)
        memset(computation->values, 0, size * sizeof(TermId));
    if (coverage != COVERS_ALL)
        ask_for_values(computation, size);
    return computation->values;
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

static void
ask_for_verdicts(Computation *computation, int size, const RowNumber *rows, int count,
                 uint8 *verdicts)
{
    TermId *row = engine_borrow_row(computation->engine);
    bool is_complete[BATCH_ROWS];

    find_complete_rows(computation, size, is_complete);
    for (int i = 0; i < count; i++)
    {
        RowNumber number = rows[i];

        if (verdicts[number] == UNDECIDED && is_complete[number])
            verdicts[number] = (uint8) recall_or_ask(computation, number, row, true);
        verdicts[number] &= 1;
    }
    engine_return_row(computation->engine, computation->reads);
}

int
computation_select(Computation *computation, int size, RowNumber *rows, int count)
{
    uint8 verdicts[BATCH_ROWS];
    Coverage coverage = computation->formula == NULL
                            ? COVERS_NONE
                            : formula_decide(computation->formula, size, verdicts);

    if (coverage == COVERS_NONE)
        memset(verdicts, UNDECIDED, size);
    if (coverage != COVERS_ALL)
        ask_for_verdicts(computation, size, rows, count, verdicts);
    return count == size ? select_rows(verdicts, size, true, rows)
                         : select_by_verdict(verdicts, rows, count);
}
