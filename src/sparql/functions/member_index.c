/*
 * member_index.c: finds a value among the constants of a long IN list without trying each.
 *
 * "=" goes by value, so 1 must find 1.0 and 1e0. Members are filed by a number that equal terms
 * share, or nearly so, and "=" itself decides among the few at or beside the value's.
 */
#include "graticule.h"

#include <math.h>

#include "common/hashfn.h"

#include "base/member_buckets.h"
#include "base/memory_limit.h"
#include "sparql/functions/member_index.h"
#include "value/id_set.h"

struct MemberIndex
{
    IdSet *ids;
    TermId *members;
    int count;
    MemberBuckets fine;   /* by position */
    MemberBuckets coarse; /* numbers as floats, and moments by the span of the time zones */
    List *rest;

    bool has_float;
    bool has_opaque;
    bool has_typed_literal; /* one with no language tag */
};

static double
position_of(const Operand *operand)
{
    switch (operand->type)
    {
        case OPERAND_BOOLEAN:
            return operand->boolean;
        case OPERAND_NUMBER:
            return xsd_number_to_double(&operand->number);
        case OPERAND_MOMENT:
            return (double) operand->moment.start.seconds;
        case OPERAND_DURATION:
            return (double) operand->duration.seconds;
        default:
            return hash_bytes((const unsigned char *) operand->term.text.data,
                              operand->term.text.length);
    }
}

/* side is 0 for the position itself, and -1 or 1 for its neighbours. */
static double
fine_position(double position, int side)
{
    return side == 0 ? position : nextafter(position, side * INFINITY);
}

static double
coarse_position(const Operand *operand, double position, int side)
{
    if (operand->type == OPERAND_MOMENT)
        return floor(position / (XSD_MAX_ZONE_OFFSET + 1)) + side;
    return side == 0 ? (float) position : nextafterf((float) position, (float) side * INFINITY);
}

static uint32
hash_position(double position)
{
    uint64 bits = 0;

    if (position != 0)
        memcpy(&bits, &position, sizeof bits);
    return term_hash(bits);
}

static bool
is_float(const Operand *operand)
{
    return operand->type == OPERAND_NUMBER && operand->number.type == NUMBER_FLOAT;
}

static bool
is_typed_literal(const Operand *operand)
{
    return operand->term.kind == RDF_LITERAL && operand->type != OPERAND_LANGUAGE_STRING;
}

static void
add_member(MemberIndex *index, Graph *graph, const RdfTerm *term)
{
    Operand operand;

    operand_set_term(&operand, *term);

    double position = position_of(&operand);
    TermId id = operand_id(graph, &operand);

    index->has_float |= is_float(&operand);
    index->has_opaque |= operand.type == OPERAND_OPAQUE;
    index->has_typed_literal |= is_typed_literal(&operand);
    if (!id_set_add(index->ids, id) || isnan(position))
        return;
    member_buckets_add(&index->fine, hash_position(position), index->count);
    if (operand.type == OPERAND_NUMBER || operand.type == OPERAND_MOMENT)
        member_buckets_add(&index->coarse, hash_position(coarse_position(&operand, position, 0)),
                           index->count);
    index->members[index->count++] = id;
}

MemberIndex *
member_index_create(Graph *graph, const Expression *membership)
{
    MemberIndex *index = palloc0(sizeof(MemberIndex));

    memory_limit_reserve(membership->argument_count * sizeof(TermId));
    index->members = palloc(membership->argument_count * sizeof(TermId));
    index->fine.memory = index->coarse.memory = CurrentMemoryContext;
    index->ids = id_set_create(CurrentMemoryContext);
    for (int i = 1; i < membership->argument_count; i++)
    {
        Expression *member = membership->arguments[i];

        query_tick();
        if (member->kind == EXPRESSION_CONSTANT && member->term->kind != RDF_TRIPLE)
            add_member(index, graph, member->term);
        else
            index->rest = lappend(index->rest, member);
    }
    return index;
}

const List *
member_index_rest(const MemberIndex *index)
{
    return index->rest;
}

/* Whether "=" may be other than false beyond the neighbours of the value's fine position. */
static bool
compares_coarsely(const MemberIndex *index, const Operand *value)
{
    /* Only a dateTime without a zone is taken to be in UTC. */
    if (value->type == OPERAND_MOMENT)
        return xsd_moment_fields(value->term.datatype) != xsd_moment_fields(XSD_DATE_TIME);
    return is_float(value) || (value->type == OPERAND_NUMBER && index->has_float);
}

static Truth
find_in_bucket(const MemberIndex *index, Graph *graph, Operand *value, const MemberBuckets *buckets,
               double position)
{
    Truth found = TRUTH_FALSE;

    for (const BucketEntry *entry = bucket_first(buckets, hash_position(position));
         entry != NULL && found != TRUTH_TRUE; entry = bucket_next(buckets, entry))
    {
        Operand member;

        query_tick();
        operand_set_id(&member, index->members[entry->member]);

        Truth truth = operands_equal(graph, value, &member);

        if (truth != TRUTH_FALSE)
            found = truth;
    }
    return found;
}

static Truth
find_by_value(const MemberIndex *index, Graph *graph, Operand *value)
{
    double position = position_of(value);
    bool coarsely = compares_coarsely(index, value);
    int reach = value->type == OPERAND_NUMBER || value->type == OPERAND_MOMENT ||
                value->type == OPERAND_DURATION;
    bool is_doubtful = value->type == OPERAND_OPAQUE ? index->has_typed_literal
                                                     : index->has_opaque && is_typed_literal(value);

    for (int side = -reach; side <= reach; side++)
    {
        Truth truth = find_in_bucket(index, graph, value, coarsely ? &index->coarse : &index->fine,
                                     coarsely ? coarse_position(value, position, side)
                                              : fine_position(position, side));

        if (truth == TRUTH_TRUE)
            return truth;
        is_doubtful |= truth == TRUTH_ERROR;
    }
    return is_doubtful ? TRUTH_ERROR : TRUTH_FALSE;
}

Truth
member_index_find(const MemberIndex *index, Graph *graph, Operand *value)
{
    if (operand_kind(value) == RDF_TRIPLE)
        return TRUTH_FALSE;
    if (term_equals_only_itself(value->id) && !index->has_opaque)
        return id_set_contains(index->ids, value->id);
    operand_read(graph, value);
    return find_by_value(index, graph, value);
}
