/* ordering.c: makes sort keys, whose prefixes decide most comparisons. */
#include "graticule.h"

#include "port/pg_bswap.h"

#include "cypher/exec/ordering.h"
#include "value/property/number.h"

#define SIGN_BIT (UINT64CONST(1) << 63)

static uint64
prefix_of(Value value)
{
    uint64 bits = 0;

    if (value_is_number(value))
    {
        double real = number_to_double(value) + 0.0; /* which makes the zeros one */

        memcpy(&bits, &real, sizeof bits);
        return isnan(real) ? PG_UINT64_MAX : bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
    }
    if (value.type == VALUE_STRING)
    {
        memcpy(&bits, value.string, Min(value.length, sizeof bits));
        return pg_ntoh64(bits);
    }
    if (value_is_moment(value))
        return (uint64) value.datetime->seconds ^ SIGN_BIT;
    if (value_is_element(value))
        return value_element_term(value);
    return value.type == VALUE_BOOLEAN && value.boolean;
}

/* In one allocation. What cannot be copied so is left to the execution to hold. */
static Value *
copy_detail(Execution *execution, Value value, MemoryContext memory)
{
    bool is_string = value.type == VALUE_STRING;
    Size size = is_string ? value.length : value_is_moment(value) ? sizeof(DateTime) : 0;
    Value *detail = MemoryContextAlloc(memory, sizeof(Value) + size);

    *detail = value;
    if (is_string)
        detail->string = memcpy(detail + 1, value.string, size);
    else if (size > 0)
        detail->datetime = memcpy(detail + 1, value.datetime, size);
    else
        *detail = execution_value(execution, execution_term(execution, value));
    return detail;
}

/* Without a detail, the prefix is the whole value. */
static SortKey
make_key(void *state, TermId id)
{
    Execution *execution = state;
    MemoryContext outer = execution_enter(execution);
    Value value = execution_value(execution, id);
    SortKey key = {cypher_rank(value), .prefix = prefix_of(value), .id = id};
    bool is_whole = value_is_null(value) || value_is_element(value) ||
                    value.type == VALUE_BOOLEAN || term_tag(id) == TAG_INTEGER ||
                    term_tag(id) == TAG_DOUBLE;

    if (!is_whole)
        key.detail = copy_detail(execution, value, outer);
    execution_leave(execution, outer);
    return key;
}

static void
free_key(SortKey *key)
{
    if (key->detail != NULL)
        pfree(unconstify(void *, key->detail));
}

static Value
key_value(const SortKey *key)
{
    if (key->detail != NULL)
        return *(const Value *) key->detail;
    return term_tag(key->id) == TAG_DOUBLE ? value_double(term_double(key->id))
                                           : value_long(term_integer(key->id));
}

static int
compare_details(const SortKey *a, const SortKey *b)
{
    return a->detail == NULL && b->detail == NULL ? 0 : cypher_order(key_value(a), key_value(b));
}

int
cypher_order_terms(Execution *execution, TermId a, TermId b)
{
    if (term_tag(a) == TAG_INTEGER && term_tag(b) == TAG_INTEGER)
        return (term_integer(a) > term_integer(b)) - (term_integer(a) < term_integer(b));
    if (term_tag(a) == TAG_DOUBLE && term_tag(b) == TAG_DOUBLE)
        return (term_double(a) > term_double(b)) - (term_double(a) < term_double(b));

    MemoryContext outer = execution_enter(execution);
    int order = cypher_order(execution_value(execution, a), execution_value(execution, b));

    execution_leave(execution, outer);
    return order;
}

const TermOrder *
cypher_term_order(Execution *execution)
{
    TermOrder *order = palloc(sizeof(TermOrder));

    *order = (TermOrder){make_key, free_key, compare_details, execution};
    return order;
}
