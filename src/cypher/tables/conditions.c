/* conditions.c: writes a condition in SQL where both agree on it, or else a box that it implies. */
#include "graticule.h"

#include "catalog/pg_type_d.h"
#include "utils/lsyscache.h"

#include "cypher/tables/conditions.h"
#include "cypher/tables/spatial.h"
#include "store/model/value_terms.h"
#include "tables/ids.h"

#define USUAL_SHARE 0.2
#define EQUAL_SHARE 0.005

static MappedGraph *
graph_of(const Translation *translation)
{
    return graph_mapped(translation->chain->execution->graph);
}

static JoinedElement *
identified_element(const Translation *translation, const Expression *call)
{
    return expression_calls(call, "id") || expression_calls(call, "elementId") ||
                   expression_calls(call, "element_id")
               ? assigned_element(translation->assignment, operand_of(call, 0))
               : NULL;
}

static const char *
has_id_among(Translation *translation, JoinedElement *element, const ValueList *ids)
{
    TermId *terms = palloc(ids->count * sizeof(TermId));
    int count = 0;

    for (int i = 0; i < ids->count; i++)
    {
        query_tick();
        if (ids->items[i].type != VALUE_STRING)
            return NULL;
        terms[count] = element_term_of_id(translation->chain->execution->graph,
                                          mapping_is_edge(element->mapping) ? TAG_EDGE : TAG_VERTEX,
                                          ids->items[i]);
        count += mapping_of_element(graph_of(translation), terms[count]) == element->mapping;
    }
    translation->share = count / mapping_estimate(element->mapping);
    return count == 0 ? "false"
                      : psprintf("(%s)", key_among(translation->parameters, element->alias,
                                                   joined_key(element), element->mapping, terms,
                                                   count, false));
}

static const char *
negated(const char *test)
{
    return test == NULL ? NULL : psprintf("(NOT %s)", test);
}

static double
share_of_equal(const Translation *translation, const Expression *property, ColumnOperand operand)
{
    const JoinedElement *owner = assigned_element(translation->assignment, operand_of(property, 0));

    return operand.column->is_unique ? 1 / mapping_estimate(owner->mapping) : EQUAL_SHARE;
}

/* With the operand at side on the left. */
static const char *
compare_side(Translation *translation, const Expression *comparison, int side, ExpressionKind kind)
{
    JoinedElement *element = identified_element(translation, operand_of(comparison, side));
    ColumnOperand left;
    ColumnOperand right;
    Value value;

    if (element != NULL && kind <= EXPRESSION_NOT_EQUAL &&
        constant_at(translation, comparison, !side, &value))
    {
        const char *test = has_id_among(translation, element, &(ValueList){1, 1, &value});

        return kind == EXPRESSION_EQUAL ? test : negated(test);
    }
    if (!column_at(translation, comparison, side, &left))
        return NULL;
    if (left.column != NULL && kind == EXPRESSION_EQUAL)
        translation->share = share_of_equal(translation, operand_of(comparison, side), left);
    if (column_at(translation, comparison, !side, &right))
        return left.column == NULL || right.column == NULL ? SQL_UNKNOWN
                                                           : compare_columns(left, kind, right);
    if (!constant_at(translation, comparison, !side, &value))
        return NULL;
    return left.column == NULL ? SQL_UNKNOWN
                               : compare_with_value(graph_of(translation), translation->parameters,
                                                    left, kind, value);
}

static const char *
translate_comparison(Translation *translation, const Expression *comparison)
{
    static const ExpressionKind mirrored[] = {
        [EXPRESSION_EQUAL] = EXPRESSION_EQUAL,
        [EXPRESSION_NOT_EQUAL] = EXPRESSION_NOT_EQUAL,
        [EXPRESSION_LESS] = EXPRESSION_GREATER,
        [EXPRESSION_LESS_OR_EQUAL] = EXPRESSION_GREATER_OR_EQUAL,
        [EXPRESSION_GREATER] = EXPRESSION_LESS,
        [EXPRESSION_GREATER_OR_EQUAL] = EXPRESSION_LESS_OR_EQUAL};
    ExpressionKind kind = comparison->kind;
    JoinedElement *left = assigned_element(translation->assignment, operand_of(comparison, 0));
    JoinedElement *right = assigned_element(translation->assignment, operand_of(comparison, 1));

    if (left != NULL && right != NULL && kind <= EXPRESSION_NOT_EQUAL)
        return kind == EXPRESSION_EQUAL ? sql_same_element(left, right)
                                        : negated(sql_same_element(left, right));

    const char *test = compare_side(translation, comparison, 0, kind);

    return test != NULL ? test : compare_side(translation, comparison, 1, mirrored[kind]);
}

static const char *
translate_in(Translation *translation, const Expression *in)
{
    JoinedElement *element = identified_element(translation, operand_of(in, 0));
    ColumnOperand operand = {0};
    Value list;

    if ((element == NULL && !column_at(translation, in, 0, &operand)) ||
        !constant_at(translation, in, 1, &list) || list.type != VALUE_LIST)
        return NULL;
    if (element != NULL)
        return has_id_among(translation, element, list.list);
    if (operand.column == NULL)
        return list.list->count == 0 ? "false" : SQL_UNKNOWN;
    translation->share = list.list->count * share_of_equal(translation, operand_of(in, 0), operand);
    return compare_with_list(graph_of(translation), translation->parameters, operand, list.list);
}

/* JSON has a null of its own, and to SQL a row is null if its fields are. */
static const char *
translate_is_null(const Translation *translation, const Expression *test)
{
    ColumnOperand operand;

    if (!column_at(translation, test, 0, &operand))
        return NULL;
    if (operand.column == NULL)
        return "true";
    return operand.column->type == JSONOID || operand.column->type == JSONBOID ||
                   type_is_rowtype(operand.column->type)
               ? NULL
               : psprintf("(%s IS NULL)", sql_column(operand.alias, operand.column));
}

static const char *
translate_call(Translation *translation, const Expression *call)
{
    ColumnOperand operand;
    Value part;

    translation->share = EQUAL_SHARE;
    if (!expression_calls(call, "STARTS WITH") && !expression_calls(call, "ENDS WITH") &&
        !expression_calls(call, "CONTAINS"))
        return translate_relation(translation, call);
    if (!column_at(translation, call, 0, &operand) || !constant_at(translation, call, 1, &part))
        return NULL;
    return operand.column == NULL
               ? SQL_UNKNOWN
               : compare_with_part(translation->parameters, operand, call->function->name, part);
}

static const char *translate(Translation *translation, const Expression *condition);

static const char *
translate_connective(Translation *translation, const Expression *connective)
{
    const char *word = connective->kind == EXPRESSION_AND ? " AND " : " OR ";
    StringInfo text = makeStringInfo();

    for (int i = 0; i < list_length(connective->operands); i++)
    {
        const char *operand = translate(translation, operand_of(connective, i));

        if (operand == NULL)
            return NULL;
        appendStringInfo(text, "%s%s", i == 0 ? "" : word, operand);
    }
    translation->share = USUAL_SHARE;
    return connective->kind == EXPRESSION_NOT ? negated(text->data) : psprintf("(%s)", text->data);
}

/* NULL if SQL has no test that is true, false and null for just the same rows. */
static const char *
translate(Translation *translation, const Expression *condition)
{
    const JoinedElement *element;
    ColumnOperand operand;

    check_stack_depth();
    query_tick();
    switch (condition->kind)
    {
        case EXPRESSION_AND:
        case EXPRESSION_OR:
        case EXPRESSION_NOT:
            return translate_connective(translation, condition);
        case EXPRESSION_EQUAL ... EXPRESSION_GREATER_OR_EQUAL:
            return translate_comparison(translation, condition);
        case EXPRESSION_IN:
            return translate_in(translation, condition);
        case EXPRESSION_IS_NULL:
            return translate_is_null(translation, condition);
        case EXPRESSION_CALL:
            return translate_call(translation, condition);
        case EXPRESSION_LABELS:
            element = assigned_element(translation->assignment, operand_of(condition, 0));
            if (element == NULL)
                return NULL;
            translation->share = 1;
            return label_is_matched(condition->labels, element->mapping->definition->label)
                       ? "true"
                       : "false";
        default:
            if (!find_column_operand(translation, condition, &operand))
                return NULL;
            return operand.column == NULL            ? SQL_UNKNOWN
                   : operand.column->type == BOOLOID ? sql_column(operand.alias, operand.column)
                                                     : NULL;
    }
}

Pushing
push_condition(Chain *chain, Assignment *assignment, const Expression *condition)
{
    Translation translation = {chain, assignment, &assignment->join.parameters,
                               condition->kind == EXPRESSION_NOT_EQUAL ? 1 : USUAL_SHARE};
    const char *whole = translate(&translation, condition);
    const char *test = whole != NULL ? whole : narrow_to_boxes(&translation, condition);

    if (whole != NULL && (strcmp(whole, "false") == 0 || strcmp(whole, SQL_UNKNOWN) == 0))
        return PUSHED_NEVER_TRUE;
    assignment->rows *= whole == NULL && test != NULL ? EQUAL_SHARE : Min(translation.share, 1);
    assignment->join.condition = sql_and(assignment->join.condition, test);
    return whole != NULL ? PUSHED_WHOLE : PUSHED_IN_PART;
}
