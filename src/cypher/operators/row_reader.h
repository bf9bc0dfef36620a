/* row_reader.h: gives an operator its input's current row, indexed by Variable. */
#ifndef CYPHER_ROW_READER_H
#define CYPHER_ROW_READER_H

#include "engine/operator.h"

typedef struct RowReader
{
    const VariableSet *reads;
    InputRef *columns;
} RowReader;

/* Once the input is prepared. */
static inline RowReader
row_reader_make(const Operator *self, const VariableSet *reads)
{
    return (RowReader){reads, operator_columns(self->input, reads)};
}

static inline TermId *
row_reader_load(const RowReader *reader, const Operator *self, TermId *row)
{
    const InputRef *column = reader->columns;

    foreach_variable (variable, reader->reads)
        row[variable] = (**column++)[self->row];
    return row;
}

#endif
