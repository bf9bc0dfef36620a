/* condition.c: tests one element against a has() step or one of its kin. */
#include "graticule.h"

#include "base/settings.h"
#include "gremlin/access/condition.h"
#include "gremlin/access/view_rdf.h"
#include "gremlin/steps/accessors.h"

/* A probe for one element costs about as much as reading this many facts in order. */
#define FACTS_FOR_A_PROBE 24
#define FIRST_REVIEW 64

static Predicate *
predicate_of(const Value *operands, int count, bool unfolds)
{
    if (count == 1 && value_is_predicate(operands[0]))
        return operands[0].opaque;
    if (count == 1 && !(unfolds && value_is_collection(operands[0])))
        return predicate_equal(operands[0]);
    return predicate_create("within", operands, count);
}

static ConditionKind
kind_of_token(Token token)
{
    return token == TOKEN_T_ID      ? CONDITION_ID
           : token == TOKEN_T_LABEL ? CONDITION_LABEL
           : token == TOKEN_T_KEY   ? CONDITION_KEY
                                    : CONDITION_VALUE;
}

/* Ids are compared as text when the predicate has only strings to compare them with. */
static bool
has_only_strings(const Predicate *predicate)
{
    ListCell *cell;

    foreach (cell, predicate_leaves(predicate))
    {
        Value operand = predicate_operand(lfirst(cell));

        if (operand.type != VALUE_STRING && !value_is_null(operand))
            return false;
    }
    return true;
}

Condition *
condition_create(Run *run, const Step *step)
{
    Condition *condition = palloc(sizeof(Condition));
    const Value *arguments = step->arguments;
    int first = step_is(step, "has") || step_is(step, "hasNot");

    *condition = (Condition){run, .terms = id_set_make(run->memory)};
    if (first == 0)
        condition->kind = step_is(step, "hasId")      ? CONDITION_ID
                          : step_is(step, "hasLabel") ? CONDITION_LABEL
                          : step_is(step, "hasKey")   ? CONDITION_KEY
                                                      : CONDITION_VALUE;
    else if (arguments[0].type == VALUE_TOKEN)
        condition->kind = kind_of_token(arguments[0].token);
    else
    {
        condition->key = arguments[0];
        condition->access = access_properties(run, arguments, 1);
    }
    if (step->count > first)
        condition->predicate =
            predicate_of(arguments + first, step->count - first, step_is(step, "hasId"));
    if (condition->kind == CONDITION_ID || condition->kind == CONDITION_LABEL)
        condition->alternatives = predicate_alternatives(condition->predicate);
    if (run->view->is_rdf && condition->alternatives == NULL &&
        condition->kind != CONDITION_PROPERTY && condition->kind != CONDITION_VALUE)
        condition->predicate = predicate_map(condition->predicate, view_full_name, run);
    if (condition->kind == CONDITION_ID && condition->alternatives == NULL)
        condition->id_as_text = has_only_strings(condition->predicate);
    return condition;
}

static TermTag
label_tag(ValueType type)
{
    return type == VALUE_VERTEX ? TAG_VERTEX_LABEL : type == VALUE_EDGE ? TAG_EDGE_LABEL : TAG_KEY;
}

/* The terms of the alternatives, of which a write may add those that were missing. */
static inline const IdSet *
alternative_terms(Condition *condition, ValueType type)
{
    Run *run = condition->run;
    uint64 version = run->writes ? graph_version(run->graph) : 0;

    if (likely(condition->terms_type == type) && (likely(condition->terms_version == version) ||
                                                  !id_set_contains(&condition->terms, TERM_NONE)))
        return &condition->terms;
    id_set_clear(&condition->terms);
    for (int i = 0; i < condition->alternatives->count; i++)
    {
        Value given = condition->alternatives->items[i];

        query_tick();
        id_set_add(&condition->terms, condition->kind == CONDITION_ID
                                          ? view_id_term(run, type, given)
                                          : view_name_term(run, label_tag(type), given));
    }
    condition->terms_type = type;
    condition->terms_version = version;
    return &condition->terms;
}

static bool
passes(const Condition *condition, Value value)
{
    return predicate_test(condition->predicate, value, &condition->run->terms);
}

static bool
test_id(Condition *condition, Value element)
{
    if (condition->alternatives != NULL)
        return id_set_contains(alternative_terms(condition, element.type),
                               value_element_term(element));

    Value id = view_id(condition->run, element);
    return passes(condition, condition->id_as_text ? value_to_string(id, NULL) : id);
}

static bool
test_label(Condition *condition, Value element)
{
    const TermId *labels;
    int count = view_label_terms(condition->run, element, &labels);

    for (int i = 0; i < count; i++)
        if (condition->alternatives != NULL
                ? id_set_contains(alternative_terms(condition, element.type), labels[i])
                : passes(condition, value_read_term(&condition->run->terms, labels[i])))
            return true;
    return count == 0 && passes(condition, view_label(condition->run, element));
}

bool
condition_passes_term(const Condition *condition, TermId object)
{
    Run *run = condition->run;

    if (view_is_plain(run))
        return condition->predicate == NULL ||
               predicate_test_term(condition->predicate, run->graph, object);
    return !rdf_view_is_vertex(object) && term_tag(object) != TAG_TRIPLE &&
           (condition->predicate == NULL ||
            passes(condition, value_read_term(&run->terms, object)));
}

static bool
test_property(Condition *condition, Value element)
{
    const TermId *terms;
    int count = access_terms(condition->access, element, &terms);

    for (int i = 0; i < count; i++)
        if (condition_passes_term(condition, terms[i]))
            return true;
    return false;
}

static bool
add_passing(void *context, TermId element, const ValueEdge *edge)
{
    id_set_add(context, element);
    return true;
}

/* Reads all that pass, once that costs no more than the probes have so far. */
static void
review(Condition *condition, ValueType type)
{
    Run *run = condition->run;
    Lookup lookup;

    if (!setting_optimize || run->writes || view_is_mapped(run) ||
        !lookup_prepare(condition, type, &lookup) ||
        lookup.estimate > run_forecast(run, condition->probes) * FACTS_FOR_A_PROBE)
        return;
    condition->passing = MemoryContextAlloc(run->memory, sizeof(IdSet));
    *condition->passing = id_set_make(run->memory);
    condition->passing_type = type;
    lookup_each(&lookup, false, add_passing, condition->passing);
}

static inline bool
test_stored(Condition *condition, Value element)
{
    if (condition->passing != NULL && element.type == condition->passing_type &&
        view_is_stored(condition->run))
        return id_set_contains(condition->passing, value_element_term(element));
    if (condition->kind == CONDITION_LABEL && element.type != VALUE_VERTEX)
        return test_label(condition, element);

    int64 probes = ++condition->probes;
    if (probes >= FIRST_REVIEW && (probes & (probes - 1)) == 0 && condition->passing == NULL &&
        element.type != VALUE_VERTEX_PROPERTY)
        review(condition, element.type);
    return condition->kind == CONDITION_LABEL ? test_label(condition, element)
                                              : test_property(condition, element);
}

bool
condition_test(Condition *condition, Value value)
{
    bool of_property = condition->kind == CONDITION_KEY || condition->kind == CONDITION_VALUE;

    if (unlikely(!value_is_element(value) && value.type != VALUE_PROPERTY))
        fail(ERRCODE_DATA_EXCEPTION,
             "Traverser to has() must be of type Property or Element, not %s",
             value_type_name(value.type));
    if (of_property)
        return value_is_property(value) &&
               passes(condition,
                      value_part(condition->run, value,
                                 condition->kind == CONDITION_KEY ? TOKEN_T_KEY : TOKEN_T_VALUE));
    if (value.type == VALUE_PROPERTY)
        return false;
    return condition->kind == CONDITION_ID ? test_id(condition, value)
                                           : test_stored(condition, value);
}
