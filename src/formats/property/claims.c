/* claims.c: keeps claims in a tuplestore. */
#include "graticule.h"

#include "catalog/pg_type.h"
#include "executor/tuptable.h"
#include "utils/tuplestore.h"

#include "formats/property/claims.h"

/* A fact, a line and a column. */
#define CLAIM_COLUMNS (FACT_COLUMNS + 2)

struct Claims
{
    Tuplestorestate *rows;
    TupleTableSlot *row;
};

Claims *
claims_create(void)
{
    Claims *claims = palloc(sizeof(Claims));
    TupleDesc columns = CreateTemplateTupleDesc(CLAIM_COLUMNS);

    for (int i = 1; i <= CLAIM_COLUMNS; i++)
        TupleDescInitBuiltinEntry(columns, i, "claim", INT8OID, -1, 0);
    claims->rows = tuplestore_begin_heap(false, false, work_mem);
    claims->row = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
    return claims;
}

void
claims_free(Claims *claims)
{
    ExecDropSingleTupleTableSlot(claims->row);
    tuplestore_end(claims->rows);
}

void
claims_add(Claims *claims, Fact fact, TextPosition position)
{
    Datum values[CLAIM_COLUMNS] = {
        [FACT_COLUMNS] = Int64GetDatum(position.line),
        [FACT_COLUMNS + 1] = Int64GetDatum(position.column),
    };
    bool nulls[CLAIM_COLUMNS] = {0};

    for (int i = 0; i < FACT_COLUMNS; i++)
        values[i] = UInt64GetDatum(fact.term[i]);
    tuplestore_putvalues(claims->rows, claims->row->tts_tupleDescriptor, values, nulls);
}

bool
claims_next(Claims *claims, Fact *fact, TextPosition *position)
{
    const Datum *values = claims->row->tts_values;

    CHECK_FOR_INTERRUPTS();
    if (!tuplestore_gettupleslot(claims->rows, true, false, claims->row))
        return false;
    slot_getallattrs(claims->row);
    for (int i = 0; i < FACT_COLUMNS; i++)
        fact->term[i] = DatumGetUInt64(values[i]);
    position->line = DatumGetInt64(values[FACT_COLUMNS]);
    position->column = DatumGetInt64(values[FACT_COLUMNS + 1]);
    return true;
}
