/*
 * operator.h: the contract between operators.
 *
 * A plan is a chain of operators, and some of them hold further chains. Each pulls batches from
 * its input when it is asked for one of its own, and keeps its place in its own state. So a query
 * can be left between any two batches, and does no work that nobody asks for.
 *
 * A batch is a column of ids for each variable that a later operator reads, and a column that
 * counts how often each row occurs. Matches of a variable that nothing reads are counted rather
 * than listed. Batches start small, which keeps point queries and limits quick, and grow as they
 * fill.
 */
#ifndef ENGINE_OPERATOR_H
#define ENGINE_OPERATOR_H

#include "common/int.h"

#include "base/memory_limit.h"
#include "engine/engine.h"

#define BATCH_ROWS 1024
#define PARENTS_SLACK 8

/* The number of a row in a batch. */
typedef uint16 RowNumber;

/* Valid until its operator is asked for the next. */
typedef struct Batch
{
    int size;
    const TermId **columns; /* TERM_NONE where a variable is unbound */
    const int64 *counts;
} Batch;

/* Where one variable's column is found, whichever batch is current. */
typedef const TermId *const *InputRef;

/* Where an operator writes a column that it fills itself. */
typedef TermId *const *OutputRef;

typedef struct Operator Operator;

typedef struct OperatorClass
{
    const char *name; /* in a plan's listing, which leaves out operators without one */

    /* Prepares the input, and then calls operator_set_layout. needed is what is read later. */
    void (*prepare)(Operator *self, const VariableSet *needed);

    /* Makes a batch of at least one row. False at the end. */
    bool (*next)(Operator *self);

    /*
     * For an operator whose next is operator_join_next. start, which is optional, is told of each
     * input batch. expand adds rows for the input's current row, which it finishes unless the
     * output is full first. It may go on to later rows.
     */
    void (*start)(Operator *self);
    void (*expand)(Operator *self);

    /* Optional. Forgets the input, before the chain runs again. */
    void (*reset)(Operator *self);

    /* Optional. How the operator does its work, for a plan's listing; or NULL. */
    const char *(*note)(const Operator *self);

    /* What it gives for a row depends on no other row. operator_join_next implies this. */
    bool is_rowwise;

    /*
     * For an operator that reads all its input before it gives a row. Makes what a parallel
     * worker puts after that input instead, which gives the same columns and no more rows than
     * this one needs. Gives NULL if the rows must come in their order.
     */
    Operator *(*reducer)(const Operator *self);

    /* Once reset and renewed, it holds nothing that it has read, so a later call may run it. */
    bool is_reusable;
} OperatorClass;

/* The first member of every operator. */
struct Operator
{
    const OperatorClass *class;
    Engine *engine;
    Operator *input;
    VariableSet *layout; /* the variables that have a column, in this order */
    Batch batch;
    bool has_ended;

    /* The batch being made. A carried column is copied from the row's parent in the input. */
    int width;
    InputRef *carried; /* by column; NULL for the operator's own */
    TermId **storage;
    RowNumber *parents;
    int64 *factors; /* a row's count is its parent's times this, which is 1 unless set */
    int64 *counts;
    bool has_factors;
    bool drops_counts; /* the parents' counts are taken as 1 */
    int limit;         /* of its rows */
    int first_rows;    /* that the limit starts at */
    int most_rows;     /* that the limit grows to */
    int capacity;

    /* Of operator_join_next. */
    int row;      /* in the input */
    bool resumes; /* expand has seen the row before */
    const bool *settled;
    InputRef origins;

    bool reorders; /* the rows that stem from one input batch may not follow its order */

    /* For a plan's listing. */
    const char *detail; /* in the language's own syntax, or NULL */
    List *branches;     /* the last operators of the chains inside */
    double estimate;    /* of its rows */
    int64 rows;
    double milliseconds;
    bool is_idle; /* it passes its input on as it is, and is left out */
};

extern const int64 counts_of_one[BATCH_ROWS];
extern const RowNumber all_rows[BATCH_ROWS]; /* 0, 1, 2... */

/* size is that of the struct that starts with the Operator; the rest of it is zeroed. */
extern void *operator_create(const OperatorClass *class, Size size);

/* Makes step follow input, with as many rows expected. Returns step. */
extern Operator *operator_after(Operator *input, Operator *step);

/* Works out which columns each operator of a chain must make. Call it once, on the last. */
extern void operator_prepare(Operator *self, const VariableSet *needed);

/* Makes self->batch. False at the end, and the batch is then empty. */
extern bool operator_next(Operator *self);

/* Makes a chain ready to run, or to run again. Returns its first operator. */
extern Operator *operator_reset(Operator *self);

/* After operator_prepare. A variable without a column reads as its parameter, or as unbound. */
extern InputRef operator_column(const Operator *self, Variable variable);

/* The same for a variable or a constant. */
extern InputRef operator_place(const Operator *self, Place place);

/* The same for each of a set, in order. */
extern InputRef *operator_columns(const Operator *self, const VariableSet *variables);

/* A column that has one id in every row. */
extern InputRef column_of_constant(TermId id);

extern int64 batch_total_count(const Batch *batch);

/* The rest is for the operators themselves. */

/* Gives it a column for each of own, and for each of carried that the input has. */
extern void operator_set_layout(Operator *self, const VariableSet *carried, const VariableSet *own);

/* Prepares the input for needed and reads, and then sets the layout. */
extern void operator_prepare_join(Operator *self, const VariableSet *needed,
                                  const VariableSet *reads, const VariableSet *own);

/* NULL if the variable is not one of the operator's own. */
extern OutputRef operator_output(const Operator *self, Variable variable);
extern OutputRef *operator_outputs(const Operator *self, const VariableSet *variables);

/* Starts an empty batch whose limit is at least rows. */
extern void operator_begin_batch(Operator *self, int rows);

/* Fills the carried columns and the counts, by parents. source is the batch of the parents. */
extern void operator_gather(Operator *self, const Batch *source);

/* The same for a batch that has a row for each of the input's. */
extern void operator_keep_rows(Operator *self);

/* A next that calls expand until the batch is full or the input's batch is finished. */
extern bool operator_join_next(Operator *self);

/* A next that passes on the carried columns of every row, without a copy. */
extern bool operator_pass_next(Operator *self);

static inline int
operator_room(const Operator *self)
{
    return self->limit - self->batch.size;
}

/* Adds a row that stems from the input's current one, and returns its number. */
static inline int
operator_add_row(Operator *self, int64 factor)
{
    int number = self->batch.size++;

    self->parents[number] = self->row;
    if (factor != 1)
    {
        self->factors[number] = factor;
        self->has_factors = true;
    }
    return number;
}

/* The same for several, with a factor of 1. */
static inline void
operator_add_rows(Operator *self, int count)
{
    RowNumber *parents = self->parents + self->batch.size;
    RowNumber row = self->row;

    /* Eight at a time, past the end if need be, for which the array has room. */
    for (int start = 0; start < count; start += PARENTS_SLACK)
        for (int i = 0; i < PARENTS_SLACK; i++)
            parents[start + i] = row;
    self->batch.size += count;
}

/* Lists the rows whose verdict, which is 0 or 1, is the one wanted. Returns how many. */
extern int select_rows(const uint8 *verdicts, int size, uint8 wanted, RowNumber *rows);

/* For a batch that is not gathered: adds a row with a value for each column. */
static inline void
operator_put_row(Operator *self, const TermId *values, int64 count)
{
    int number = self->batch.size++;

    for (int column = 0; column < self->width; column++)
        self->storage[column][number] = values[column];
    self->counts[number] = count;
}

static inline void
operator_finish_row(Operator *self)
{
    self->row++;
    self->resumes = false;
}

static inline void
output_set(OutputRef output, int row, TermId value)
{
    if (output != NULL)
        (*output)[row] = value;
}

static inline void
columns_read_row(const InputRef *columns, int count, int row, TermId *values)
{
    for (int i = 0; i < count; i++)
        values[i] = (*columns[i])[row];
}

/* A count stops at this. Only an aggregate has to mind that. */
#define COUNTLESS PG_INT64_MAX

static inline int64
count_times(int64 a, int64 b)
{
    int64 product;

    return unlikely(pg_mul_s64_overflow(a, b, &product)) ? COUNTLESS : product;
}

static inline int64
count_plus(int64 a, int64 b)
{
    int64 sum;

    return unlikely(pg_add_s64_overflow(a, b, &sum)) ? COUNTLESS : sum;
}

#endif
