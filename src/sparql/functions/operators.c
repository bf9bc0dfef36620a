/* operators.c: truth, equality, order and arithmetic across the types of operands. */
#include "graticule.h"

#include "sparql/functions/operand.h"

Truth
operand_truth(Graph *graph, Operand *operand)
{
    operand_read(graph, operand);
    switch (operand->type)
    {
        case OPERAND_BOOLEAN:
            return operand->boolean;
        case OPERAND_NUMBER:
            return xsd_number_sign(&operand->number) != 0;
        case OPERAND_STRING:
            return operand->term.text.length > 0;
        default:
            return TRUTH_ERROR;
    }
}

bool
operands_same(Graph *graph, Operand *a, Operand *b)
{
    if (a->id != TERM_NONE && b->id != TERM_NONE)
        return a->id == b->id;
    if (operand_kind(a) != operand_kind(b))
        return false;
    operand_read(graph, a);
    operand_read(graph, b);
    operand_text(a);
    operand_text(b);
    return rdf_term_equal(&a->term, &b->term);
}

/* Whether two operands that have been read have values of one kind. */
static bool
share_values(const Operand *a, const Operand *b)
{
    return a->type == b->type &&
           (a->type != OPERAND_MOMENT ||
            xsd_moment_fields(a->term.datatype) == xsd_moment_fields(b->term.datatype));
}

bool
operands_compare(Graph *graph, Operand *a, Operand *b, Comparison *order)
{
    operand_read(graph, a);
    operand_read(graph, b);
    if (!share_values(a, b))
        return false;
    switch (a->type)
    {
        case OPERAND_NUMBER:
            *order = xsd_number_compare(&a->number, &b->number);
            return true;
        case OPERAND_STRING:
        case OPERAND_LANGUAGE_STRING:
        {
            if (!rdf_text_equal(a->term.language, b->term.language) ||
                a->term.direction != b->term.direction)
                return false;

            int difference = rdf_text_compare(a->term.text, b->term.text);

            *order = (difference > 0) - (difference < 0);
            return true;
        }
        case OPERAND_BOOLEAN:
            *order = a->boolean - b->boolean;
            return true;
        case OPERAND_MOMENT:
            *order = xsd_moment_compare(a->moment, b->moment, a->term.datatype);
            return *order != COMPARISON_NONE;
        case OPERAND_DURATION:
            *order = xsd_duration_compare(a->duration, b->duration);
            return *order != COMPARISON_NONE;
        default:
            return false;
    }
}

static Truth
triples_equal(Graph *graph, TermId a, TermId b)
{
    TermId left[3];
    TermId right[3];
    Operand objects[2];

    check_stack_depth();
    rdf_triple_parts(graph, a, left);
    rdf_triple_parts(graph, b, right);
    if (left[0] != right[0] || left[1] != right[1])
        return TRUTH_FALSE;
    operand_set_id(&objects[0], left[2]);
    operand_set_id(&objects[1], right[2]);
    return operands_equal(graph, &objects[0], &objects[1]);
}

Truth
operands_equal(Graph *graph, Operand *a, Operand *b)
{
    RdfKind kind = operand_kind(a);
    Comparison order;

    if (kind != operand_kind(b))
        return TRUTH_FALSE;
    if (kind == RDF_TRIPLE)
        return triples_equal(graph, a->id, b->id);
    if (kind != RDF_LITERAL || term_tag(a->id) == TAG_LANGUAGE_STRING ||
        term_tag(b->id) == TAG_LANGUAGE_STRING ||
        (term_tag(a->id) == TAG_STRING && term_tag(b->id) == TAG_STRING))
        return operands_same(graph, a, b);

    operand_read(graph, a);
    operand_read(graph, b);
    if (a->type == OPERAND_LANGUAGE_STRING || b->type == OPERAND_LANGUAGE_STRING)
        return operands_same(graph, a, b);

    /* Two different literals may yet have one value, if we do not know what one of them means. */
    if (a->type == OPERAND_OPAQUE || b->type == OPERAND_OPAQUE)
        return operands_same(graph, a, b) ? TRUTH_TRUE : TRUTH_ERROR;
    if (!share_values(a, b))
        return TRUTH_FALSE;
    if (a->type == OPERAND_DURATION)
        return a->duration.months == b->duration.months &&
               a->duration.seconds == b->duration.seconds && a->duration.nanos == b->duration.nanos;
    return operands_compare(graph, a, b, &order) ? order == COMPARISON_EQUAL : TRUTH_ERROR;
}

/* Whether arithmetic applies to a moment: a dateTime, a date or a time. */
static bool
is_movable(const Operand *operand)
{
    return operand->type == OPERAND_MOMENT && operand->term.datatype <= XSD_TIME;
}

static bool
add_duration(const Operand *to, XsdDuration amount, RdfDatatype amount_type, Operand *result)
{
    RdfDatatype datatype = to->term.datatype;

    if (to->type == OPERAND_DURATION)
    {
        XsdDuration sum;

        return xsd_duration_make(to->duration.months + amount.months,
                                 to->duration.seconds + amount.seconds,
                                 (int64) to->duration.nanos + amount.nanos, &sum) &&
               operand_set_duration(result, sum, datatype == amount_type ? datatype : XSD_DURATION);
    }
    if (!is_movable(to) || (datatype == XSD_TIME && amount_type == XSD_YEAR_MONTH_DURATION))
        return false;

    XsdMoment moment = to->moment;
    return xsd_moment_add(&moment, amount, datatype) &&
           operand_set_moment(result, moment,
                              datatype == XSD_DATE_TIME_STAMP ? XSD_DATE_TIME : datatype);
}

bool
operands_calculate(Graph *graph, Arithmetic operation, Operand *a, Operand *b, Operand *result)
{
    XsdNumber number;
    XsdDuration difference;

    operand_read(graph, a);
    operand_read(graph, b);
    if (a->type == OPERAND_NUMBER && b->type == OPERAND_NUMBER)
        return xsd_number_calculate(operation, &a->number, &b->number, &number) &&
               operand_set_number(result, number);
    if (operation == ARITHMETIC_ADD && b->type == OPERAND_DURATION)
        return add_duration(a, b->duration, b->term.datatype, result);
    if (operation == ARITHMETIC_ADD && a->type == OPERAND_DURATION)
        return add_duration(b, a->duration, a->term.datatype, result);
    if (operation != ARITHMETIC_SUBTRACT)
        return false;
    if (b->type == OPERAND_DURATION)
        return add_duration(a, xsd_duration_negate(b->duration), b->term.datatype, result);
    return is_movable(a) && share_values(a, b) &&
           xsd_moment_difference(a->moment, b->moment, &difference) &&
           operand_set_duration(result, difference, XSD_DAY_TIME_DURATION);
}
