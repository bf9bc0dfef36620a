/* interrupt.c: serves the server's interrupts inside a library's callback. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/interrupt.h"

/* What an interrupt raised inside a callback. It goes with its (sub)transaction. */
static ErrorData *held_error;

static void
forget_error(void *error)
{
    if (held_error == error)
        held_error = NULL;
}

static void
hold_error(void)
{
    MemoryContextSwitchTo(CurTransactionContext);

    MemoryContextCallback *forget = palloc(sizeof(MemoryContextCallback));

    held_error = CopyErrorData();
    FlushErrorState();
    *forget = (MemoryContextCallback){.func = forget_error, .arg = held_error};
    MemoryContextRegisterResetCallback(CurTransactionContext, forget);
}

/*
 * No flag tells of a lost client, nor from PostgreSQL 17 on of a recovery conflict: the server
 * finds out while it serves the interrupt.
 */
static void
serve_interrupts(void)
{
    MemoryContext context = CurrentMemoryContext;

    PG_TRY();
    {
        CHECK_FOR_INTERRUPTS();
    }
    PG_CATCH();
    {
        hold_error();
        MemoryContextSwitchTo(context);
    }
    PG_END_TRY();
}

bool
interrupt_must_stop(void)
{
    if (held_error == NULL && INTERRUPTS_PENDING_CONDITION() && INTERRUPTS_CAN_BE_PROCESSED())
    {
        if (QueryCancelPending || ProcDiePending)
            return true;
        serve_interrupts();
    }
    return held_error != NULL;
}

void
interrupt_raise(void)
{
    ErrorData *error = held_error;

    held_error = NULL;
    if (error != NULL)
        ReThrowError(error);
    CHECK_FOR_INTERRUPTS();
}
