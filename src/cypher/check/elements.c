/* elements.c: declares the variables of a pattern: its elements, its groups and its path. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/check/matching.h"

static void
require_declared_type(const Checker *checker, const ElementPattern *element, Variable variable,
                      TypeSet type)
{
    TypeSet declared = checker->declarations[variable].type;

    if ((declared & type) == 0)
        checker_fail(checker, VariableTypeConflict, element->span,
                     "variable \"%s\" is %s, and cannot stand for %s", element->name,
                     cypher_type_names(declared), cypher_type_names(type));
}

static void
use_element(Matching *matching, ElementPattern *element, Variable variable, TypeSet type)
{
    Checker *checker = matching->checker;
    Clause *clause = matching->clause;

    require_declared_type(checker, element, variable, type);
    checker_use(checker, variable);
    element->variable = variable;
    if (checker->declarations[variable].type != type)
        clause->conditions = lappend(
            clause->conditions,
            cypher_call(type == TYPE_NODE ? &cypher_require_node : &cypher_require_relationship,
                        element_value(element, TYPE_ANY), NULL));
}

/* The patterns that stand for one element share the first variable that any has already. */
void
matching_declare_element(Matching *matching, ElementPattern *element, TypeSet type,
                         List **conditions)
{
    Checker *checker = matching->checker;

    for (ElementPattern *other = element; other != NULL; other = other->same)
    {
        Variable known = scope_find(checker->scope, other->name);

        query_tick();
        if (known == NO_VARIABLE)
            continue;
        use_element(matching, other, known, type);
        if (element->variable == NO_VARIABLE)
            element->variable = known;
        if (element->variable != known)
            *conditions = lappend(*conditions, make_test(EXPRESSION_EQUAL, other->span,
                                                         element_value(element, type),
                                                         element_value(other, type)));
    }
    element->is_new = element->variable == NO_VARIABLE;
    if (element->is_new)
        element->variable = checker_declare(checker, NULL, type, TYPE_ANY);
    for (ElementPattern *other = element; other != NULL; other = other->same)
    {
        other->variable = element->variable;
        if (other->name != NULL && scope_find(checker->scope, other->name) == NO_VARIABLE)
            scope_put(checker->scope, other->name, element->variable);
    }
}

static void
note_edge_name(Matching *matching, const ElementPattern *edge)
{
    if (edge->name != NULL && !set_add(matching->edge_names, value_cstring(edge->name)) &&
        !matching->clause->repeats_edges)
        checker_fail(matching->checker, RelationshipUniquenessViolation, edge->span,
                     "relationship \"%s\" cannot be matched twice in one pattern", edge->name);
}

/* Outside its segment, a name stands for the element that it had in each round. */
static void
declare_group(Matching *matching, Segment *segment, const ElementPattern *element, int offset)
{
    Checker *checker = matching->checker;
    Variable known = scope_find(checker->scope, element->name);

    if (element->name == NULL || (known != NO_VARIABLE && known > segment->path))
        return;
    if (known != NO_VARIABLE)
        require_declared_type(checker, element, known, TYPE_LIST);
    if (!segment->is_starred)
        checker_require_new(checker, element->name, element->span);

    Span span = element->span;
    Item *group = palloc(sizeof(Item));
    Expression *list =
        cypher_call(&cypher_path_stride, cypher_variable(span, segment->path, TYPE_PATH),
                    cypher_constant(span, value_long(offset)));

    cypher_add_operand(list, cypher_constant(span, value_long(2 * list_length(segment->edges))));
    *group = (Item){list, .variable =
                              checker_declare(checker, known < 0 ? element->name : NULL, TYPE_LIST,
                                              offset % 2 ? TYPE_RELATIONSHIP : TYPE_NODE)};
    segment->groups = lappend(segment->groups, group);
    matching->derived = bms_add_member(matching->derived, group->variable);
    if (known != NO_VARIABLE)
        matching->clause->conditions =
            lappend(matching->clause->conditions,
                    make_test(EXPRESSION_EQUAL, span, checker_reference(checker, known, span),
                              checker_reference(checker, group->variable, span)));
}

static void
declare_segment(Matching *matching, Segment *segment)
{
    if (!segment->is_repeated)
    {
        matching_declare_element(matching, linitial(segment->edges), TYPE_RELATIONSHIP, NULL);
        note_edge_name(matching, linitial(segment->edges));
        return;
    }
    segment->length = checker_declare(matching->checker, NULL, TYPE_INTEGER, TYPE_ANY);
    segment->path = checker_declare(matching->checker, NULL, TYPE_PATH, TYPE_ANY);
    for (int i = 0; i < list_length(segment->nodes); i++)
    {
        for (const ElementPattern *node = list_nth(segment->nodes, i); node; node = node->same)
            declare_group(matching, segment, node, 2 * i);
        if (i == list_length(segment->edges))
            break;
        declare_group(matching, segment, list_nth(segment->edges, i), 2 * i + 1);
        note_edge_name(matching, list_nth(segment->edges, i));
    }
}

void
matching_declare_path_name(Matching *matching, PathPattern *path)
{
    path->variable = NO_VARIABLE;
    if (path->name == NULL)
        return;
    checker_require_new(matching->checker, path->name, path->span);
    path->variable = checker_declare(matching->checker, path->name, TYPE_PATH, TYPE_ANY);
    matching->derived = bms_add_member(matching->derived, path->variable);
    path->value = cypher_expression(EXPRESSION_PATH, path->span,
                                    element_value(linitial(path->nodes), TYPE_NODE), NULL);
    for (int i = 0; i < list_length(path->segments); i++)
    {
        const Segment *segment = list_nth(path->segments, i);

        cypher_add_operand(path->value,
                           segment->is_repeated
                               ? cypher_variable(segment->span, segment->path, TYPE_PATH)
                               : element_value(linitial(segment->edges), TYPE_RELATIONSHIP));
        cypher_add_operand(path->value, element_value(list_nth(path->nodes, i + 1), TYPE_NODE));
    }
}

void
matching_declare_path(Matching *matching, PathPattern *path)
{
    List **conditions =
        path_is_searched_whole(path) ? &path->conditions : &matching->clause->conditions;

    for (int i = 0; i < list_length(path->nodes); i++)
    {
        if (i > 0)
            declare_segment(matching, list_nth(path->segments, i - 1));
        matching_declare_element(matching, list_nth(path->nodes, i), TYPE_NODE, conditions);
    }
    matching_declare_path_name(matching, path);
}
