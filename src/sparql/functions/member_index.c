/*
 * member_index.c: finds a value among the constants of a long IN list without trying each.
 *
 * "=" goes by value, so 1 must find 1.0 and 1e0. Members are sorted by a number that equal terms
 * share, or nearly so, and "=" itself decides among the few that lie close to the value.
 */
#include "graticule.h"

#include <math.h>

#include "common/hashfn.h"

#include "base/memory_limit.h"
#include "sparql/functions/member_index.h"
#include "value/id_set.h"

typedef struct Member
{
    double position;
    TermId id;
} Member;

struct MemberIndex
{
    IdSet *ids;
    Member *members; /* by position */
    int count;
    List *rest;

    bool has_float;
    bool has_opaque;
    bool has_typed_literal; /* one with no language tag */
};

#define ST_SORT sort_members
#define ST_ELEMENT_TYPE Member
#define ST_COMPARE(a, b) (((a)->position > (b)->position) - ((a)->position < (b)->position))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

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

    Member member = {position_of(&operand), operand_id(graph, &operand)};

    index->has_float |= is_float(&operand);
    index->has_opaque |= operand.type == OPERAND_OPAQUE;
    index->has_typed_literal |= is_typed_literal(&operand);
    id_set_add(index->ids, member.id);
    if (!isnan(member.position))
        index->members[index->count++] = member;
}

MemberIndex *
member_index_create(Graph *graph, const Expression *membership)
{
    MemberIndex *index = palloc0(sizeof(MemberIndex));

    memory_limit_reserve(membership->argument_count * sizeof(Member));
    index->members = palloc(membership->argument_count * sizeof(Member));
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
    sort_members(index->members, index->count);
    return index;
}

const List *
member_index_rest(const MemberIndex *index)
{
    return index->rest;
}

/* The furthest position, towards one of the infinities, at which "=" may be other than false. */
static double
window_end(const MemberIndex *index, const Operand *value, double position, float direction)
{
    if (is_float(value) || (value->type == OPERAND_NUMBER && index->has_float))
        return nextafterf((float) position, direction);

    /* Only a dateTime without a zone is taken to be in UTC. */
    if (value->type == OPERAND_MOMENT &&
        xsd_moment_fields(value->term.datatype) != xsd_moment_fields(XSD_DATE_TIME))
        position += copysign(XSD_MAX_ZONE_OFFSET + 1, direction);
    return nextafter(position, direction);
}

static int
first_member_from(const MemberIndex *index, double position)
{
    int low = 0;

    for (int high = index->count; low < high;)
    {
        int middle = low + (high - low) / 2;

        if (index->members[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Truth
find_by_value(const MemberIndex *index, Graph *graph, Operand *value)
{
    double position = position_of(value);
    double last = window_end(index, value, position, INFINITY);
    bool is_doubtful = value->type == OPERAND_OPAQUE ? index->has_typed_literal
                                                     : index->has_opaque && is_typed_literal(value);

    for (int i = first_member_from(index, window_end(index, value, position, -INFINITY));
         i < index->count && index->members[i].position <= last; i++)
    {
        Operand member;

        query_tick();
        operand_set_id(&member, index->members[i].id);

        Truth truth = operands_equal(graph, value, &member);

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
