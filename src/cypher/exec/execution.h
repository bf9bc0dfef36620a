/*
 * execution.h: what one run of a statement keeps, and how its rows of ids hold values.
 *
 * In a row, null is TERM_NONE. Elements, inline values and stored terms are their own ids, and any
 * other value is held here until the statement ends. So equal values may have different ids, and
 * whatever tells rows apart uses their keys.
 */
#ifndef CYPHER_EXECUTION_H
#define CYPHER_EXECUTION_H

#include "cypher/parse/syntax.h"
#include "cypher/values/compare.h"
#include "engine/engine.h"
#include "store/model/editor.h"
#include "value/id_set.h"

/* As Neo4j's drivers report them. */
typedef struct UpdateCounts
{
    int64 nodes_created;
    int64 nodes_deleted;
    int64 relationships_created;
    int64 relationships_deleted;
    int64 properties_set;
    int64 labels_added;
    int64 labels_removed;
} UpdateCounts;

/* What the statements of one SQL call share. */
typedef struct CypherCall
{
    Graph *graph;
    const Script *script;
    const ValueMap *parameters; /* NULL if they are not known, and the plan will not be run */
    bool may_write;             /* the graph is open for that */
    bool explains;              /* so operators need their details */
    bool keeps_plan;            /* it will hand the statement to cypher_statement_keep */
    UpdateCounts counts;
    const struct SqlCall *sql;
} CypherCall;

/* See pool.h. An id has the pool's number, plus one, above the value's. */
typedef struct ValuePool
{
    MemoryContext memory;
    ValueList *values;
    int number;
} ValuePool;

#define POOL_SHIFT 32

typedef struct Execution
{
    CypherCall *call;
    Graph *graph;
    const Statement *statement;
    MemoryContext memory;
    Engine *engine;
    Editor editor;
    int offset; /* in the text, of what is being worked out; for errors */

    /* For a plan that is reusable. */
    List *names;          /* that it holds the terms of */
    bool has_local_names; /* the graph lacked some of them */

    Value *locals; /* by Variable */
    List *scratch; /* a memory context for each level of evaluation */
    int depth;
    FactCursor *properties;

    ValueSet *held;
    TermId *held_keys; /* by the same numbers; TERM_NONE until asked for */
    int64 key_capacity;
    EquivalenceSet classes; /* of those that were */
    List *value_indexes;    /* see index_stored_values */
    List *pools;

    IdMap deleted; /* one by one; a relationship has its place in deleted_edges, from 1 */
    List *deleted_edges;
    bool has_removed_nodes; /* together, so that only their absence tells */
    List *removed_edges;    /* of RemovedEdges, for those that went together */
    ValueList *connected;   /* deleted nodes that wait for their relationships to go */
    int connected_seen;     /* how many of them outlived their clause */
} Execution;

/* In a memory context of its own, which it switches to. */
extern Execution *execution_begin(CypherCall *call, const Statement *statement);

/* Drops the values of the last run, before another. */
extern void execution_renew(Execution *execution, CypherCall *call);

/* Switches to memory that execution_leave frees. Calls nest. */
extern MemoryContext execution_enter(Execution *execution);
extern void execution_leave(Execution *execution, MemoryContext outer);

/* The id that stands for a value in a row, and back. */
extern TermId execution_term(Execution *execution, Value value);
extern Value execution_value(Execution *execution, TermId term);

/* Whether the value of an id lasts as long as the execution, and keeps its address. */
static inline bool
term_is_held(TermId term)
{
    return term >> POOL_SHIFT == term_make(TAG_HELD, 0) >> POOL_SHIFT;
}

static inline bool
term_is_pooled(TermId term)
{
    return term_tag(term) == TAG_HELD && !term_is_held(term);
}

/* TERM_NONE for a value that has no id by itself. */
extern TermId cypher_inline_term(Value value);

/* A stored value's id as a row may hold it: the engine must not take a float for a decimal. */
extern TermId execution_convert_term(Execution *execution, TermId stored);

static inline TermId
execution_stored_term(Execution *execution, TermId stored)
{
    TermTag tag = term_tag(stored);

    return tag == TAG_DECIMAL || tag == TAG_FLOAT ? execution_convert_term(execution, stored)
                                                  : stored;
}

/* An id that equivalent values share, and no others. It is good only for comparing. */
extern TermId execution_find_key(Execution *execution, TermId term);

static inline TermId
execution_key(Execution *execution, TermId term)
{
    TermTag tag = term_tag(term);

    if (tag == TAG_INTEGER)
        return term & ~(TermId) TERM_VARIANT_MASK;
    return tag <= TAG_STRING || tag == TAG_BOOLEAN ? term : execution_find_key(execution, term);
}

/* For an id under TAG_HELD: a value whose key it is, if it is nothing but a key. Else NULL. */
extern const Value *execution_class_member(const Execution *execution, TermId key);

/* The term of a label, a type or a key in the text, which holds even if a write brings it. */
extern TermId execution_name(Execution *execution, TermTag tag, const char *name);

/* Whether each name that was asked for has the same term in this call. */
extern bool execution_names_stand(Execution *execution);

#endif
