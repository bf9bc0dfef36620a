/* patterns.c: declares the variables of patterns, and turns what they ask for into conditions. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/check/checker.h"

/* The patterns of one clause. */
typedef struct Matching
{
    Checker *checker;
    Clause *clause;
    Variable first;       /* of those that it declares */
    ValueSet *edge_names; /* so far */
    VariableSet *derived; /* what is known only after a search, so that no other may read it */
} Matching;

static Expression *
make_test(ExpressionKind kind, Span span, Expression *left, Expression *right)
{
    Expression *test = cypher_expression(kind, span, left, right);

    test->type = TYPE_BOOLEAN;
    return test;
}

/* An element's variable, which the text may never read. */
static Expression *
element_value(const ElementPattern *element, TypeSet type)
{
    Expression *value = cypher_variable(element->span, element->variable, type);

    value->name = element->name;
    return value;
}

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
static void
declare_element(Matching *matching, ElementPattern *element, TypeSet type, List **conditions)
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
        declare_element(matching, linitial(segment->edges), TYPE_RELATIONSHIP, NULL);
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

static void
declare_path_name(Matching *matching, PathPattern *path)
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

static void
declare_path(Matching *matching, PathPattern *path)
{
    List **conditions =
        path_is_searched_whole(path) ? &path->conditions : &matching->clause->conditions;

    for (int i = 0; i < list_length(path->nodes); i++)
    {
        if (i > 0)
            declare_segment(matching, list_nth(path->segments, i - 1));
        declare_element(matching, list_nth(path->nodes, i), TYPE_NODE, conditions);
    }
    declare_path_name(matching, path);
}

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
        declare_element(matching, lfirst(cell), TYPE_NODE, &segment->conditions);
    foreach (cell, segment->edges)
        declare_element(matching, lfirst(cell), TYPE_RELATIONSHIP, NULL);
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
        declare_path(&matching, lfirst(cell));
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
    declare_element(matching, element, type, NULL);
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
        declare_path_name(&matching, path);
    }
}
