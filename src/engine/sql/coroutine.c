/*
 * coroutine.c: switches between stacks.
 *
 * setcontext enters a new stack once. Every later switch is a siglongjmp, which makes no system
 * call and so is cheap enough to make for each row.
 */

/* The fortified siglongjmp takes a jump to another stack for a jump to a frame that has ended. */
#undef _FORTIFY_SOURCE

#include "graticule.h"

#include <sys/mman.h>
#include <ucontext.h>

#include "tcop/tcopprot.h"

#include "engine/sql/coroutine.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER
#endif
#endif

#if defined(ADDRESS_SANITIZER) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/common_interface_defs.h>
#define announce_switch(bounds) __sanitizer_start_switch_fiber(NULL, (bounds).low, (bounds).size)
#define confirm_switch(left) __sanitizer_finish_switch_fiber(NULL, &(left)->low, &(left)->size)
#else
#define announce_switch(bounds) ((void) 0)
#define confirm_switch(left) ((void) (left))
#endif

/* Libraries do not check the depth, so they get the usual room past max_stack_depth. */
#define LIBRARY_ROOM (6 * 1024 * 1024)
#define GUARD_SIZE (64 * 1024)
#define KEPT_STACKS 4

typedef struct Bounds
{
    const void *low;
    size_t size;
} Bounds;

/* It lies at the top of the mapping that it describes. */
typedef struct Stack
{
    Bounds bounds;
    int max_depth; /* the max_stack_depth that it was made for */
    bool entered;
    ucontext_t entry;
    sigjmp_buf start; /* once entered */
} Stack;

typedef enum Progress
{
    NOT_STARTED,
    RUNNING,
    SUSPENDED,
    ENDED,
    FAILED
} Progress;

/* What each side of a switch leaves behind. */
typedef struct Side
{
    sigjmp_buf place;
    Bounds bounds;
    sigjmp_buf *handler;
    MemoryContext memory;
} Side;

struct Coroutine
{
    void (*body)(void *argument);
    void *argument;
    Progress progress;
    Stack *stack;
    Side inside;
    Side outside;
    MemoryContextCallback on_reset;
};

static Stack *idle_stacks[KEPT_STACKS];
static int idle_count;

/* A function that starts a stack can take no pointer. */
static Coroutine *starting;

static Stack *
map_stack(void)
{
    size_t size = TYPEALIGN(GUARD_SIZE, (size_t) max_stack_depth * 1024 + LIBRARY_ROOM);
    char *low = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (low != MAP_FAILED && mprotect(low, GUARD_SIZE, PROT_NONE) != 0)
    {
        munmap(low, size);
        low = MAP_FAILED;
    }
    if (low == MAP_FAILED)
        fail(ERRCODE_OUT_OF_MEMORY, "could not allocate a stack for a graph query: %m");
#ifdef MADV_NOHUGEPAGE
    (void) madvise(low, size, MADV_NOHUGEPAGE);
#endif

    Stack *stack = (Stack *) (low + size) - 1;

    *stack = (Stack){.bounds = {low, size}, .max_depth = max_stack_depth};
    return stack;
}

static void
unmap_stack(const Stack *stack)
{
    munmap(unconstify(void *, stack->bounds.low), stack->bounds.size);
}

static Stack *
acquire_stack(void)
{
    while (idle_count > 0)
    {
        Stack *stack = idle_stacks[--idle_count];

        if (stack->max_depth >= max_stack_depth)
            return stack;
        unmap_stack(stack);
    }
    return map_stack();
}

static void
release_stack(void *argument)
{
    const Coroutine *coroutine = argument;

    /* A fatal error frees memory on its way out of the process, while still on this stack. */
    if (coroutine->progress == RUNNING)
        return;
    if (idle_count < KEPT_STACKS)
        idle_stacks[idle_count++] = coroutine->stack;
    else
        unmap_stack(coroutine->stack);
}

Coroutine *
coroutine_create(void (*body)(void *argument), void *argument)
{
    Coroutine *coroutine = palloc(sizeof(Coroutine));

    coroutine->body = body;
    coroutine->argument = argument;
    coroutine->progress = NOT_STARTED;
    coroutine->stack = acquire_stack();
    coroutine->inside.bounds = coroutine->stack->bounds;
    coroutine->inside.handler = NULL;
    coroutine->inside.memory = CurrentMemoryContext;
    coroutine->on_reset = (MemoryContextCallback){.func = release_stack, .arg = coroutine};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &coroutine->on_reset);
    return coroutine;
}

static void
prepare_switch(Side *from, const Side *to)
{
    from->handler = PG_exception_stack;
    from->memory = MemoryContextSwitchTo(to->memory);
    PG_exception_stack = to->handler;
    announce_switch(to->bounds);
}

static _Noreturn void
leave(Coroutine *coroutine, Progress progress)
{
    coroutine->progress = progress;
    prepare_switch(&coroutine->inside, &coroutine->outside);
    siglongjmp(coroutine->outside.place, 1);
}

void
coroutine_yield(Coroutine *coroutine)
{
    if (sigsetjmp(coroutine->inside.place, 0) == 0)
        leave(coroutine, SUSPENDED);
    confirm_switch(&coroutine->outside.bounds);
}

/* An error must not jump off this stack by itself, since the switch has more to restore. */
static _Noreturn pg_noinline void
run_body(Coroutine *coroutine)
{
    confirm_switch(&coroutine->outside.bounds);
    PG_TRY();
    {
        coroutine->body(coroutine->argument);
    }
    PG_CATCH();
    {
        leave(coroutine, FAILED);
    }
    PG_END_TRY();
    leave(coroutine, ENDED);
}

/* This frame stays at the foot of the stack, for each later coroutine to start from. */
static void
enter_stack(void)
{
    (void) sigsetjmp(starting->stack->start, 0);
    run_body(starting);
}

static _Noreturn pg_noinline void
start_body(Coroutine *coroutine)
{
    Stack *stack = coroutine->stack;
    ucontext_t *context = &stack->entry;

    starting = coroutine;
    if (stack->entered)
        siglongjmp(stack->start, 1);
    stack->entered = true;
    if (getcontext(context) == 0)
    {
        context->uc_stack.ss_sp = unconstify(void *, stack->bounds.low);
        context->uc_stack.ss_size = (const char *) stack - (const char *) stack->bounds.low;
        context->uc_link = NULL;
        makecontext(context, enter_stack, 0);
        setcontext(context);
    }
    elog(FATAL, "could not switch stacks: %m");
}

/* Returns when the body leaves. */
static pg_noinline void
switch_to_body(Coroutine *coroutine)
{
    if (sigsetjmp(coroutine->outside.place, 0) == 0)
    {
        bool started = coroutine->progress == SUSPENDED;

        coroutine->progress = RUNNING;
        prepare_switch(&coroutine->outside, &coroutine->inside);
        if (started)
            siglongjmp(coroutine->inside.place, 1);
        start_body(coroutine);
    }
    confirm_switch(&coroutine->inside.bounds);
}

/*
 * Makes check_stack_depth measure the other stack, on top of the depth here, so that the limit
 * holds for calls within calls. A limit raised since the stack was made does not count. Returns the
 * old base.
 */
static pg_stack_base_t
move_stack_base(const Stack *stack)
{
    pg_stack_base_t base = set_stack_base();

    /* In single-user mode, some releases set no base. */
    intptr_t depth = base == NULL ? 0 : (intptr_t) base - (intptr_t) __builtin_frame_address(0);
    intptr_t raised = (intptr_t) Max(max_stack_depth - stack->max_depth, 0) * 1024;

    restore_stack_base((char *) stack + depth + raised);
    return base;
}

bool
coroutine_resume(Coroutine *coroutine)
{
    ErrorContextCallback *callbacks = error_context_stack;
    pg_stack_base_t base = move_stack_base(coroutine->stack);

    Assert(coroutine->progress == NOT_STARTED || coroutine->progress == SUSPENDED);
    switch_to_body(coroutine);
    restore_stack_base(base);
    error_context_stack = callbacks;
    if (coroutine->progress == FAILED)
        PG_RE_THROW();
    return coroutine->progress == SUSPENDED;
}
