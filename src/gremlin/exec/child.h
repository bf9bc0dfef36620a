/*
 * child.h: a traversal or a by() modulator that a step evaluates for one traverser at a time.
 *
 * Children are made in a step's create function. Results are in the caller's memory context.
 */
#ifndef GREMLIN_CHILD_H
#define GREMLIN_CHILD_H

#include "gremlin/exec/stage.h"

typedef struct Child Child;

/* argument is a traversal, a predicate to filter by, or else a value that it always gives. */
extern Child *child_create(Stage *parent, Value argument);

/* One that gives the part that a T or a Column names. */
extern Child *child_from_token(Stage *parent, Token token);

/* From a by() modulator, or NULL for one that gives the traverser's own value. */
extern Child *child_from_by(Stage *parent, const Step *by);

/* From the step's only by(), if any. Raises an error that begins with title if it has more. */
extern Child *child_from_only_by(Stage *parent, const char *title);

/* Create functions. The state is a Child for the only argument, or an array with one for each. */
extern void stage_create_child(Stage *stage);
extern void stage_create_children(Stage *stage);

/* The first result. False if there is none. */
extern bool child_first(Child *child, Traverser *traverser, Value *result);

/* The same for a value that has no path, such as an item of a list. */
extern bool child_first_of(Child *child, Value value, Value *result);

/* The first result, raising an error if there is none. */
extern Value child_require(Child *child, Traverser *traverser);

/* Whether there is any result. */
extern bool child_test(Child *child, Traverser *traverser);

/* Gives each resulting traverser to visit, until that returns false, as this then does. */
typedef bool (*ChildVisitor)(void *context, Traverser *result);
extern bool child_each(Child *child, Traverser *traverser, ChildVisitor visit, void *context);

/* The same for a child that is a traversal, which is given start with its bulk. */
extern bool child_each_in_bulk(Child *child, Traverser *start, ChildVisitor visit, void *context);

/*
 * Gives the first result undecoded, or TERM_NONE if there is none. False if that cannot be done
 * for this child and input, so that child_first is needed.
 */
extern bool child_first_term(Child *child, Value input, TermId *term);

/* NULL unless it is a traversal. */
extern const Stage *child_first_stage(const Child *child);

/* Whether it gives the traverser's own value. */
extern bool child_is_identity(const Child *child);

/* A step's by() modulators, which are used in turn. With none, it holds the identity. */
typedef struct ByRing
{
    int count;
    Child **children;
} ByRing;

extern ByRing by_ring_create(Stage *parent);

#define by_ring_at(ring, position) ((ring).children[(position) % (ring).count])

#endif
