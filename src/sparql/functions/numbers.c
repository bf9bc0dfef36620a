/* numbers.c: SPARQL's functions on numbers. */
#include "graticule.h"

#include "common/pg_prng.h"

#include "sparql/functions/call.h"

static bool
compute_abs(const Call *call, Operand *result)
{
    if (call->arguments[0].type != OPERAND_NUMBER)
        return false;

    XsdNumber number = call->arguments[0].number;
    bool negative =
        xsd_number_is_real(&number) ? signbit(number.real) : xsd_number_sign(&number) < 0;
    return operand_set_number(result, negative ? xsd_number_negate(&number) : number);
}

static bool
compute_round(const Call *call, Operand *result)
{
    XsdNumber rounded;

    return call->arguments[0].type == OPERAND_NUMBER &&
           xsd_number_round(&call->arguments[0].number, call->variant, &rounded) &&
           operand_set_number(result, rounded);
}

static bool
compute_rand(const Call *call, Operand *result)
{
    return operand_set_number(result, xsd_double(pg_prng_double(&pg_global_prng_state)));
}

const SparqlFunction number_functions[] = {
    {"ABS", 1, 1, compute_abs},
    {"ROUND", 1, 1, compute_round, ROUNDING_NEAREST},
    {"CEIL", 1, 1, compute_round, ROUNDING_CEILING},
    {"FLOOR", 1, 1, compute_round, ROUNDING_FLOOR},
    {"RAND", 0, 0, compute_rand, .flags = FUNCTION_VOLATILE},
    {0},
};
