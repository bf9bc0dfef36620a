/*
 * traverser.h: one object on its way through a traversal.
 *
 * A step makes a traverser on the C stack and pushes it to the next step, so the ones it came from
 * are still alive in the frames above, and a path costs nothing until something must outlive them.
 */
#ifndef GREMLIN_TRAVERSER_H
#define GREMLIN_TRAVERSER_H

#include "common/int.h"

#include "gremlin/exec/run.h"
#include "gremlin/exec/values.h"

/* Newest first. */
typedef struct Labels
{
    const Symbol *name;
    const struct Labels *next;
} Labels;

/* A step must not change a traverser that it is given, nor use it or its value after returning. */
typedef struct Traverser
{
    Value value;
    int64 bulk;                 /* how many equal traversers it stands for */
    struct Traverser *previous; /* on its path; NULL at the start */
    const Labels *labels;
    const Value *sack; /* NULL while it is the initial one */

    /* A path that must outlive the stack is copied into an arena. These are the ids of arenas. */
    uint64 owner;     /* if not zero, this is such a copy, and never changes */
    uint64 copied_by; /* if not zero, copy is that arena's */
    struct Traverser *copy;
} Traverser;

/* The start of a new path. */
static inline Traverser
traverser_start(Value value)
{
    return (Traverser){.value = value, .bulk = 1};
}

/* The next object on parent's path. */
static inline Traverser
traverser_extend(Traverser *parent, Value value)
{
    return (Traverser){value, parent->bulk, parent, NULL, parent->sack};
}

/* A twin whose bulk, labels or sack may be changed. */
static inline Traverser
traverser_twin(const Traverser *original)
{
    return (Traverser){original->value, original->bulk, original->previous, original->labels,
                       original->sack};
}

static inline Value
traverser_sack(const Run *run, const Traverser *traverser)
{
    return traverser->sack != NULL ? *traverser->sack : run->initial_sack;
}

/* The object before this one on its path, or NULL. */
static inline Traverser *
traverser_before(const Traverser *traverser)
{
    Traverser *previous = traverser->previous;

    return previous == NULL || value_is_syntax(previous->value, SYNTAX_SEED) ? NULL : previous;
}

static inline bool
traverser_has_label(const Traverser *traverser, const Symbol *name)
{
    for (const Labels *label = traverser->labels; label != NULL; label = label->next)
        if (label->name == name)
            return true;
    return false;
}

/* The last object on the path that has the label, or NULL. */
static inline const Traverser *
traverser_find_label(const Traverser *traverser, const Symbol *name)
{
    while (traverser != NULL && !traverser_has_label(traverser, name))
        traverser = traverser->previous;
    return traverser;
}

/* The value under a name, if the traverser is at a map that has it; else NULL. */
static inline const Value *
traverser_map_entry(const Traverser *traverser, const Symbol *name)
{
    if (!value_is_map(traverser->value))
        return NULL;

    const Value *entry = map_find(traverser->value.map, name->text);
    return entry != NULL || value_is_null(name->full_text)
               ? entry
               : map_find(traverser->value.map, name->full_text);
}

/* What select() finds: a key of the current map, else a side effect, else a label. */
extern bool traverser_select(const Traverser *traverser, const Symbol *name, Token pop,
                             Value *found);

/* The same for Pop.last, raising an error if there is nothing. */
extern Value traverser_require(const Traverser *traverser, const Symbol *name);

/* Its path as a value. Only for a step with STEP_READS_PATH. */
extern Value traverser_path(const Traverser *traverser);

extern void bulk_overflow(void) __attribute__((noreturn));

static inline int64
bulk_add(int64 left, int64 right)
{
    int64 sum;

    if (unlikely(pg_add_s64_overflow(left, right, &sum)))
        bulk_overflow();
    return sum;
}

static inline int64
bulk_multiply(int64 left, int64 right)
{
    int64 product;

    if (unlikely(pg_mul_s64_overflow(left, right, &product)))
        bulk_overflow();
    return product;
}

#endif
