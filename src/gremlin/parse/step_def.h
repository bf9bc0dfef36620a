/* step_def.h: a row of a step table, which the parser, the planner and the evaluator all read. */
#ifndef GREMLIN_STEP_DEF_H
#define GREMLIN_STEP_DEF_H

#include "nodes/pg_list.h"

#include "value/property/value.h"

typedef struct Traverser Traverser;
typedef struct Stage Stage;

/* Takes a traverser. False when no more are wanted, though more may come. */
typedef bool (*StagePush)(Stage *stage, Traverser *traverser);

typedef Value (*MapFunction)(Stage *stage, Value value);

#define STEP_START 0x0001        /* may follow g */
#define STEP_FILTER 0x0002       /* passes a traverser or not, by that traverser alone */
#define STEP_BARRIER 0x0004      /* its output depends on more than one traverser */
#define STEP_REDUCES 0x0008      /* a barrier that makes one new traverser of all it is given */
#define STEP_WRITES 0x0010       /* changes the graph */
#define STEP_SIDE_EFFECT 0x0020  /* how often or when it runs can be seen: it is left in place */
#define STEP_READS_LABELS 0x0040 /* calls traverser_select() or the like */
#define STEP_READS_PATH 0x0080
#define STEP_ANY_ORDER 0x0100 /* its output does not depend on the order of its input */
#define STEP_NO_ALLOC 0x0200  /* allocates nothing that needs freeing after each traverser */
#define STEP_MODULATOR 0x0400 /* never a stage: it belongs to the step before it */
#define STEP_INTERNAL 0x0800  /* made by the planner, and unknown to the parser */
#define STEP_BRANCHES 0x1000  /* its children's traversers go on, with their paths */
#define STEP_KEYED 0x2000     /* given a key, it builds a side effect instead of reducing */

/*
 * signatures lists the forms of the arguments, parted by "|". Each letter is one argument:
 *
 *   s string     n string or null   i integer     d number      b boolean    m map or null
 *   v any data   p predicate        t traversal   x anything
 *   S Scope      T T                D Direction   O Order       C Column     P Pop
 *   K Cardinality   F Operator      M Merge       U DT          G GType      B Barrier
 *
 * A letter before "?" may be left out, and one before "*" may come any number of times. Variables
 * are bound and checked before create runs.
 *
 * One of push, map and filter does the work, unless create sets the stage's push.
 */
typedef struct StepDef
{
    const char *name;
    const char *signatures;
    int flags;
    const char *modulators; /* the names it takes, parted by spaces; as() needs no mention */

    void (*create)(Stage *stage); /* runs in the run's memory, after the next stage's */
    StagePush push;
    MapFunction map;
    bool (*filter)(Stage *stage, Traverser *traverser);
    MapFunction local; /* given Scope.local, this runs instead of all but create */

    /* The input has ended, so push on what is held. Inside repeat(), more may come later. */
    void (*finish)(Stage *stage);

    /* Forget all input, before a child traversal runs again. stage_memory() has been emptied. */
    void (*reset)(Stage *stage);

    /* What gremlin_explain adds about the way the stage works; may give NULL. */
    const char *(*explain)(Stage *stage);

    /* The lines of a plan of the engine that the stage runs, as C strings. */
    List *(*explain_plan)(Stage *stage);
} StepDef;

/* NULL if no table has the step. */
extern const StepDef *step_find(const char *name, size_t length);

/* Every StepDef, in order of name. */
extern List *step_definitions(void);

#endif
