/* patterns.c: checks patterns, and turns what they ask for into conditions. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/check/matching.h"

static void
check_matched_properties(Checker *checker, const ElementPattern *element)
{
    if (element->properties == NULL)
        return;
    if (element->properties->kind == EXPRESSION_PARAMETER)
        checker_fail(checker, InvalidParameterUse, element->properties->span,
                     "a parameter cannot give all the properties to match; write {key: $%s.key}",
                     element->properties->name);
    check_expression(checker, element->properties, TYPE_MAP);
}

/* Its properties have been checked. */
static List *
add_labels_and_properties(List *conditions, ElementPattern *element, TypeSet type)
{
    const Expression *properties = element->properties;

    if (element->labels != NULL && type == TYPE_RELATIONSHIP)
        element->types = cypher_label_names(element->labels, LABEL_OR);
    if (element->labels != NULL && element->types == NIL)
    {
        Expression *test =
            make_test(EXPRESSION_LABELS, element->span, element_value(element, type), NULL);

        test->labels = element->labels;
        conditions = lappend(conditions, test);
    }
    for (int i = 0; properties != NULL && i < list_length(properties->keys); i++)
    {
        Expression *property = cypher_expression(EXPRESSION_PROPERTY, element->span,
                                                 element_value(element, type), NULL);

        property->name = list_nth(properties->keys, i);
        conditions = lappend(conditions, make_test(EXPRESSION_EQUAL, element->span, property,
                                                   operand_of(properties, i)));
    }
    return conditions;
}

static List *
add_conditions(Checker *checker, List *conditions, ElementPattern *element, TypeSet type)
{
    for (; element != NULL; element = element->same)
    {
        check_matched_properties(checker, element);
        check_condition(checker, element->where);
        conditions = add_labels_and_properties(conditions, element, type);
        conditions = cypher_add_conjuncts(conditions, element->where);
    }
    return conditions;
}

static void
refuse_reads(const Checker *checker, const List *conditions, const VariableSet *refused)
{
    for (int i = 0; i < list_length(conditions); i++)
    {
        const Expression *condition = list_nth(conditions, i);

        if (bms_overlap(cypher_add_reads(NULL, condition), refused))
            cypher_fail_at(UNSUPPORTED, checker->text, condition->span.start, NULL,
                           "a condition inside a path cannot read what only a search gives; move "
                           "it to WHERE");
    }
}

/* A round has names of its own, which hide the groups. */
static void
check_round(Matching *matching, Segment *segment)
{
    Checker *checker = matching->checker;
    Scope *outer = checker->scope;
    ListCell *cell;

    checker->scope = scope_create(NULL);
    foreach (cell, segment->nodes)
        matching_declare_element(matching, lfirst(cell), TYPE_NODE, &segment->conditions);
    foreach (cell, segment->edges)
        matching_declare_element(matching, lfirst(cell), TYPE_RELATIONSHIP, NULL);
    checker->scope->outer = outer;
    foreach (cell, segment->nodes)
        segment->conditions = add_conditions(checker, segment->conditions, lfirst(cell), TYPE_NODE);
    foreach (cell, segment->edges)
        segment->conditions =
            add_conditions(checker, segment->conditions, lfirst(cell), TYPE_RELATIONSHIP);
    check_condition(checker, segment->where);
    segment->conditions = cypher_add_conjuncts(segment->conditions, segment->where);
    checker->scope = outer;
    refuse_reads(checker, segment->conditions, matching->derived);
}

/* What the search of a whole path gives beside its ends. */
static VariableSet *
interior_of(const Matching *matching, const PathPattern *path)
{
    VariableSet *interior = variables_with(NULL, path->variable);
    Variable first = ((const ElementPattern *) linitial(path->nodes))->variable;
    Variable last = ((const ElementPattern *) llast(path->nodes))->variable;

    for (int i = 0; i < list_length(path->segments); i++)
    {
        const Segment *segment = list_nth(path->segments, i);
        Variable node = ((const ElementPattern *) list_nth(path->nodes, i))->variable;
        Variable edge = ((const ElementPattern *) linitial(segment->edges))->variable;

        if (node >= matching->first && node != first && node != last)
            interior = bms_add_member(interior, node);
        if (!segment->is_repeated && edge >= matching->first)
            interior = bms_add_member(interior, edge);
        for (int j = 0; j < list_length(segment->groups); j++)
            interior = bms_add_member(interior, ((Item *) list_nth(segment->groups, j))->variable);
    }
    return interior;
}

/* Paths are selected for each pair of ends, so a test of the ends alone may be made at any time. */
static void
place_conditions(Matching *matching, PathPattern *path, const List *conditions)
{
    VariableSet *interior = path_is_searched_whole(path) ? interior_of(matching, path) : NULL;

    for (int i = 0; i < list_length(conditions); i++)
    {
        Expression *condition = list_nth(conditions, i);
        List **place = interior != NULL && bms_overlap(cypher_add_reads(NULL, condition), interior)
                           ? &path->conditions
                           : &matching->clause->conditions;

        *place = lappend(*place, condition);
    }
    refuse_reads(matching->checker, path->conditions, bms_difference(matching->derived, interior));
}

static void
check_path(Matching *matching, PathPattern *path)
{
    Checker *checker = matching->checker;
    bool is_walk =
        path->mode == MODE_WALK || (path->mode == MODE_DEFAULT && matching->clause->repeats_edges);
    List *conditions = NIL;
    ListCell *cell;

    check_row_count(checker, path->count);
    foreach (cell, path->nodes)
        conditions = add_conditions(checker, conditions, lfirst(cell), TYPE_NODE);
    foreach (cell, path->segments)
    {
        Segment *segment = lfirst(cell);

        if (segment->is_repeated)
            check_round(matching, segment);
        else
            conditions =
                add_conditions(checker, conditions, linitial(segment->edges), TYPE_RELATIONSHIP);
        if (is_walk && path->selector == SELECT_ALL && segment->most == NO_MAXIMUM)
            checker_fail(checker, InvalidRelationshipPattern, segment->span,
                         "a walk needs an upper bound or a selector such as ANY SHORTEST");
    }
    foreach (cell, path->inner_wheres)
    {
        check_condition(checker, lfirst(cell));
        conditions = cypher_add_conjuncts(conditions, lfirst(cell));
    }
    place_conditions(matching, path, conditions);
}

/* Another pattern that bound one of them first would narrow the paths before they are selected. */
static void
refuse_shared_interior(Matching *matching, const PathPattern *path)
{
    VariableSet *interior = interior_of(matching, path);
    const List *paths = matching->clause->paths;

    for (int i = 0; i < list_length(paths); i++)
    {
        const PathPattern *other = list_nth(paths, i);

        for (int j = 0; other != path && j < list_length(other->nodes); j++)
        {
            const ElementPattern *node = list_nth(other->nodes, j);

            query_tick();
            if (bms_is_member(node->variable, interior))
                cypher_fail_at(UNSUPPORTED, matching->checker->text, node->span.start, NULL,
                               "\"%s\" is inside a selected path, so it needs a MATCH of its own",
                               node->name);
        }
    }
    matching->derived = bms_add_members(matching->derived, interior);
}

/* If the shortest path is too long, so are the others, and they need not be searched. */
static bool
limits_length(const Matching *matching, const Expression *condition)
{
    return (condition->kind == EXPRESSION_LESS || condition->kind == EXPRESSION_LESS_OR_EQUAL) &&
           expression_calls(operand_of(condition, 0), "length") &&
           operand_of(operand_of(condition, 0), 0)->kind == EXPRESSION_VARIABLE &&
           !bms_overlap(cypher_add_reads(NULL, operand_of(condition, 1)), matching->derived);
}

/* shortestPath() is the shortest of those that pass WHERE, unlike SHORTEST. */
static void
place_where(Matching *matching, Expression *condition)
{
    Clause *clause = matching->clause;
    List **place = &clause->conditions;
    VariableSet *reads = bms_int_members(cypher_add_reads(NULL, condition), matching->derived);

    for (int i = 0; !bms_is_empty(reads) && i < list_length(clause->paths); i++)
    {
        PathPattern *path = list_nth(clause->paths, i);

        if (path->is_function && !limits_length(matching, condition) &&
            bms_is_subset(reads, interior_of(matching, path)))
            place = &path->conditions;
    }
    *place = lappend(*place, condition);
}

void
check_matched_paths(Checker *checker, Clause *clause)
{
    Matching matching = {checker, clause, checker->statement->variable_count, set_create(4)};
    ListCell *cell;

    foreach (cell, clause->paths)
        matching_declare_path(&matching, lfirst(cell));
    foreach (cell, clause->paths)
        if (path_is_searched_whole(lfirst(cell)))
            refuse_shared_interior(&matching, lfirst(cell));
    foreach (cell, clause->paths)
        check_path(&matching, lfirst(cell));
    check_condition(checker, clause->where);

    List *conjuncts = cypher_add_conjuncts(NIL, clause->where);

    foreach (cell, conjuncts)
        place_where(&matching, lfirst(cell));
}

static void
check_created_element(Matching *matching, ElementPattern *element, TypeSet type)
{
    Checker *checker = matching->checker;
    Clause *clause = matching->clause;

    if (element->where != NULL || element->same != NULL)
        checker_fail(checker, UnexpectedSyntax, element->span,
                     "only MATCH takes WHERE in a pattern, or two nodes side by side");
    if (clause->kind == CLAUSE_MERGE)
        check_matched_properties(checker, element);
    else if (element->properties != NULL)
        check_expression(checker, element->properties, TYPE_MAP);
    matching_declare_element(matching, element, type, NULL);
    if (clause->kind == CLAUSE_MERGE)
        clause->conditions = add_labels_and_properties(clause->conditions, element, type);
}

static void
check_created_node(Matching *matching, const PathPattern *path, ElementPattern *node)
{
    if (node->labels != NULL || node->properties != NULL || path->segments == NIL)
        checker_require_new(matching->checker, node->name, node->span);
    if (node->labels != NULL && cypher_label_names(node->labels, LABEL_AND) == NIL)
        checker_fail(matching->checker, UnexpectedSyntax, node->span,
                     "the labels of a new node can only be joined by \":\" or \"&\"");
    check_created_element(matching, node, TYPE_NODE);
}

static void
check_created_edge(Matching *matching, const Segment *segment)
{
    Checker *checker = matching->checker;
    ElementPattern *edge = linitial(segment->edges);

    checker_require_new(checker, edge->name, edge->span);
    if (segment->is_repeated)
        checker_fail(checker, CreatingVarLength, segment->span,
                     "a path of variable length cannot be created");
    if (edge->labels == NULL || edge->labels->kind != LABEL_NAME)
        checker_fail(checker, NoSingleRelationshipType, edge->span,
                     "a new relationship needs exactly one type");
    if (edge->direction == DIRECTION_BOTH && matching->clause->kind == CLAUSE_CREATE)
        checker_fail(checker, RequiresDirectedRelationship, edge->span,
                     "a new relationship needs one direction");
    check_created_element(matching, edge, TYPE_RELATIONSHIP);
}

void
check_created_paths(Checker *checker, Clause *clause)
{
    Matching matching = {checker, clause, checker->statement->variable_count};

    for (int i = 0; i < list_length(clause->paths); i++)
    {
        PathPattern *path = list_nth(clause->paths, i);

        if (path->selector != SELECT_ALL || path->mode != MODE_DEFAULT || path->inner_wheres != NIL)
            checker_fail(checker, UnexpectedSyntax, path->span,
                         "only MATCH takes a selector, a mode or WHERE in a pattern");
        for (int j = 0; j < list_length(path->nodes); j++)
            check_created_node(&matching, path, list_nth(path->nodes, j));
        for (int j = 0; j < list_length(path->segments); j++)
            check_created_edge(&matching, list_nth(path->segments, j));
        matching_declare_path_name(&matching, path);
    }
}
