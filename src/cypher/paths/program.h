/*
 * program.h: a path pattern as a search follows it: stops, and between them legs, each of which
 * repeats a round of hops. Conditions are bound expressions, tested once their variables are set.
 */
#ifndef CYPHER_PROGRAM_H
#define CYPHER_PROGRAM_H

#include "cypher/exec/evaluate.h"
#include "engine/source/lazy_copy.h"

typedef struct ProgramHop
{
    Variable from; /* either node may be NO_VARIABLE */
    Variable edge;
    Variable to;
    TermId relation;
    FactColumn key; /* the end of the edge at which from is */
    List *conditions;

    int number; /* in the pattern, from its start as written */
    SourceScan *scan;
    LazyCopy lazy;
} ProgramHop;

typedef struct ProgramLeg
{
    int64 least;
    int64 most;
    int hop_count;
    ProgramHop *hops;
    List *conditions; /* on a whole round */
    Variable path;    /* this and the next may be NO_VARIABLE */
    Variable length;
} ProgramLeg;

typedef struct ProgramStop
{
    Variable variable;
    bool is_given; /* the row has it before the search */
    List *conditions;
} ProgramStop;

typedef struct PathProgram
{
    Execution *execution;
    PathMode mode;
    bool is_reversed; /* from the pattern as written */
    int leg_count;
    int hop_count;
    ProgramLeg *legs;
    ProgramStop *stops; /* one more than the legs */
} PathProgram;

/* An edge, and the vertex that it leads to. */
typedef struct PathStep
{
    TermId vertex;
    TermId edge;
} PathStep;

typedef struct PathSteps
{
    PathStep *items;
    int64 count;
    int64 capacity;
} PathSteps;

/* A copy that goes the other way. */
extern PathProgram *program_reverse(const PathProgram *program);

/* The most hops of a match, or NO_MAXIMUM. */
extern int64 program_longest(const PathProgram *program);

/* Appends the steps that a hop's relation offers from a vertex. */
extern void hop_add_steps(const PathProgram *program, ProgramHop *hop, TermId vertex,
                          PathSteps *steps);

/* Each sets its variables in the row, and tests its conditions. */
extern bool stop_admits(const PathProgram *program, int number, TermId vertex, TermId *row);

static inline void
hop_set_variables(const ProgramHop *hop, TermId from, PathStep step, TermId *row)
{
    if (hop->from != NO_VARIABLE)
        row[hop->from] = from;
    if (hop->to != NO_VARIABLE)
        row[hop->to] = step.vertex;
    row[hop->edge] = step.edge;
}

static inline bool
hop_admits(const PathProgram *program, const ProgramHop *hop, TermId from, PathStep step,
           TermId *row)
{
    if (hop->conditions == NIL)
        return true;
    hop_set_variables(hop, from, step, row);
    return cypher_all_hold(program->execution, hop->conditions, row);
}

#endif
