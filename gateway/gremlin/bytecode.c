/* bytecode.c: writes bytecode out as Gremlin text. */
#include <ctype.h>

#include "base/failure.h"
#include "base/memory.h"
#include "gremlin/bytecode.h"
#include "gremlin/graphbinary.h"

typedef struct Translation
{
    Buffer query;
    Buffer parameters;
    unsigned int parameter_count;
    bool expects_labels;
} Translation;

static void put_value(Translation *translation, const Json *value);

void
refuse_lambda(void)
{
    fail(UNSUPPORTED, "lambdas are not supported\nWrite it as a traversal.");
}

bool
predicate_takes_list(Text name)
{
    return text_is(name, "within") || text_is(name, "without");
}

bool
next_entry(const Json *map, Entry *entry)
{
    const Json *next = entry->value == NULL ? json_first(map) : entry->value->next;

    if (next == NULL)
        return false;
    *entry = map->kind == JSON_OBJECT ? (Entry){json_string(NULL, next->key), next}
                                      : (Entry){next, next->next};
    if (entry->value == NULL)
        fail(MALFORMED, "a map has a key with no value");
    return true;
}

static void
put(Translation *translation, const char *text)
{
    buffer_add_string(&translation->query, text);
}

/* Nothing but a name may come into the query this way. */
static void
put_name(Translation *translation, Text name)
{
    size_t count = 0;

    while (count < name.length &&
           (isalnum((unsigned char) name.data[count]) || name.data[count] == '_'))
        count++;
    if (count < name.length || count == 0)
        fail(MALFORMED, "\"%.*s\" is not the name of a step, a token or an option", EXCERPT(name));
    buffer_add(&translation->query, name);
}

static void
put_parameter(Translation *translation, const Json *value)
{
    const char *name = memory_format("p%u", translation->parameter_count++);

    put(translation, name);
    buffer_add_string(&translation->parameters, translation->parameter_count > 1 ? ",\"" : "\"");
    buffer_add_string(&translation->parameters, name);
    buffer_add_string(&translation->parameters, "\":");
    json_write_parameter(&translation->parameters, value);
}

/* In parentheses, from first on. */
static void
put_arguments(Translation *translation, const Json *first)
{
    put(translation, "(");
    for (const Json *argument = first; argument != NULL; argument = argument->next)
    {
        put_value(translation, argument);
        put(translation, argument->next != NULL ? "," : "");
    }
    put(translation, ")");
}

/* The strings in these steps, and in their predicates, are step labels, which a plan must know. */
static bool
takes_labels(Text step)
{
    static const char *const steps[] = {"as", "select", "where", "dedup", "from", "to"};

    return text_is_among(step, steps, lengthof(steps));
}

static Text
instruction_name(const Json *instruction)
{
    return json_text(json_first(instruction));
}

static void
put_steps(Translation *translation, const Json *steps)
{
    bool outer = translation->expects_labels;

    json_foreach (step, steps)
    {
        Text name = instruction_name(step);

        /* Before 3.8, iterate() added none(). */
        put(translation, ".");
        put_name(translation,
                 text_is(name, "none") && step->count == 1 ? text_of("discard") : name);
        translation->expects_labels = takes_labels(name);

        /* A loop is unrolled only if the plan knows its count. */
        if (text_is(name, "times") && step->count == 2 && json_has_type(step->last, "g:Int32") &&
            json_to_integer(step->last) >= 0)
            put(translation, memory_format("(%lld)", (long long) json_to_integer(step->last)));
        else
            put_arguments(translation, step->first->next);
    }
    translation->expects_labels = outer;
}

/* Cardinality.set(x) and its like travel as bytecode with this one instruction. */
static void
put_cardinality(Translation *translation, const Json *instruction)
{
    if (!text_is(instruction_name(instruction), "CardinalityValueTraversal") ||
        instruction->count != 3)
        fail(MALFORMED, "a nested traversal must be anonymous: start it with __ and not with g");
    put(translation, "Cardinality.");
    put_name(translation, json_text(instruction->first->next));
    put_arguments(translation, instruction->last);
}

static void
put_nested(Translation *translation, const Json *bytecode)
{
    const Json *steps = json_get(bytecode, "step");
    const Json *source = json_first(json_get(bytecode, "source"));

    if (source != NULL)
    {
        put_cardinality(translation, source);
        return;
    }
    put(translation, json_first(steps) == NULL ? "__.identity()" : "__");
    put_steps(translation, steps);
}

static bool
is_predicate(const Json *value)
{
    return json_has_type(value, "g:P") || json_has_type(value, "g:TextP");
}

static void
put_predicate(Translation *translation, const Json *predicate)
{
    Text name = json_text(json_get(predicate, "predicate"));
    const Json *value = json_get(predicate, "value");

    if (text_is(name, "and") || text_is(name, "or"))
    {
        json_foreach (operand, value)
        {
            if (!is_predicate(operand))
                fail(MALFORMED, "%s() joins predicates", name.data);
            put(translation, operand == value->first ? "" : memory_format(".%s(", name.data));
            put_predicate(translation, operand);
            put(translation, operand == value->first ? "" : ")");
        }
        return;
    }
    put(translation, "P.");
    put_name(translation, name);
    if (text_is(name, "between") || text_is(name, "inside") || text_is(name, "outside") ||
        text_is(name, "geoWithinDistance"))
    {
        put_arguments(translation, json_first(value));
        return;
    }
    put(translation, "(");
    put_value(translation, value);
    put(translation, ")");
}

static bool
is_syntax(const Json *value)
{
    return is_predicate(value) || json_has_type(value, "g:Bytecode") ||
           json_has_type(value, "g:Binding") || json_has_type(value, "g:Lambda");
}

static bool
holds_syntax(const Json *value)
{
    json_foreach (item, value)
        if (is_syntax(item) || holds_syntax(item))
            return true;
    return false;
}

/* Only one that holds a traversal is written out; any other is one parameter. */
static void
put_collection(Translation *translation, const Json *collection)
{
    bool is_set = json_has_type(collection, "g:Set");

    put(translation, is_set ? "{" : "[");
    if (json_has_type(collection, "g:Map") || collection->kind == JSON_OBJECT)
        for (Entry entry = {0}; next_entry(collection, &entry);)
        {
            put(translation, "(");
            put_value(translation, entry.key);
            put(translation, "):");
            put_value(translation, entry.value);
            put(translation, entry.value->next != NULL ? "," : "");
        }
    else
        json_foreach (item, collection)
        {
            put_value(translation, item);
            put(translation, item->next != NULL ? "," : "");
        }
    put(translation, is_set ? "}" : "]");
}

/* The last part of a Java class's name. */
static Text
simple_name(Text name)
{
    Text last = name;

    while (name.data != NULL)
        last = text_split(&name, ".");
    return last;
}

/* A null parameter would not mean what null does, and a strategy's switches must be written out. */
static void
put_value(Translation *translation, const Json *value)
{
    const BinaryType *type = value == NULL ? NULL : binary_type_of_name(value->type);

    if (value == NULL || value->kind <= JSON_BOOLEAN)
        put(translation, value == NULL || value->kind == JSON_NULL ? "null" : value->text.data);
    else if (type != NULL && type->is_token)
    {
        put(translation, memory_format("%s.", type->name + strlen("g:")));
        put_name(translation, json_text(value));
    }
    else if (json_has_type(value, "g:Bytecode"))
        put_nested(translation, value);
    else if (is_predicate(value))
        put_predicate(translation, value);
    else if (json_has_type(value, "g:Binding"))
        put_value(translation, json_get(value, "value"));
    else if (json_has_type(value, "g:Lambda"))
        refuse_lambda();
    else if (json_has_type(value, "g:Class"))
        put_parameter(translation, json_scalar(JSON_STRING, NULL, simple_name(json_text(value))));
    else if (translation->expects_labels && value->kind == JSON_STRING && value->type == NULL)
        json_write_string(&translation->query, value->text); /* Gremlin reads JSON's escapes */
    else if (holds_syntax(value))
        put_collection(translation, value);
    else
        put_parameter(translation, value);
}

/* It may be a class, a record with the class's name, or in GraphSON a type of its own. */
static Text
strategy_name(const Json *strategy)
{
    if (strategy->kind == JSON_STRING || json_get(strategy, "fqcn") != NULL)
        return simple_name(
            json_text(strategy->kind == JSON_STRING ? strategy : json_get(strategy, "fqcn")));
    if (strategy->type == NULL || strncmp(strategy->type, "g:", 2) != 0)
        fail(MALFORMED, "a strategy has no name");
    return text_of(strategy->type + 2);
}

/* Their keys may be any text. Some are for the server, and drivers repeat those in the request. */
static void
put_options(Translation *translation, const Json *options)
{
    static const char *const for_server[] = {"batchSize", "evaluationTimeout",
                                             "materializeProperties", "requestId", "userAgent"};

    for (Entry entry = {0}; next_entry(options, &entry);)
    {
        if (text_is_among(json_text(entry.key), for_server, lengthof(for_server)))
            continue;
        put(translation, ".with(");
        put_value(translation, entry.key);
        put(translation, ",");
        put_value(translation, entry.value);
        put(translation, ")");
    }
}

static void
put_strategy(Translation *translation, const Json *strategy, bool adds)
{
    Text name = strategy_name(strategy);
    const Json *options =
        json_get(strategy, "fqcn") != NULL ? json_get(strategy, "conf") : strategy;
    const char *separator = "";

    if (adds && text_is(name, "OptionsStrategy"))
    {
        put_options(translation, options);

        return;
    }
    put(translation, adds ? ".withStrategies(" : ".withoutStrategies(");
    put_name(translation, name);
    put(translation, "(");
    for (Entry entry = {0}; adds && next_entry(options, &entry);)
    {
        /* Java adds the class's name as an option, and drivers send null for one that is not set.
         */
        if (text_is(json_text(entry.key), "strategy") || entry.value->kind == JSON_NULL)
            continue;
        put(translation, separator);
        put_name(translation, simple_name(entry.key->text));
        put(translation, ":");
        put_value(translation, entry.value);
        separator = ",";
    }
    put(translation, "))");
}

static void
put_source(Translation *translation, const Json *instruction)
{
    Text name = instruction_name(instruction);
    bool adds = text_is(name, "withStrategies");

    if (adds || text_is(name, "withoutStrategies"))
    {
        for (const Json *strategy = instruction->first->next; strategy != NULL;
             strategy = strategy->next)
            put_strategy(translation, strategy, adds);
        return;
    }
    put(translation, ".");
    put_name(translation, name);
    put_arguments(translation, text_is(name, "withComputer") ? NULL : instruction->first->next);
}

Script
bytecode_translate(const Json *bytecode)
{
    Translation translation = {0};

    if (!json_has_type(bytecode, "g:Bytecode"))
        fail(MALFORMED, "\"gremlin\" must be bytecode");
    put(&translation, "g");
    buffer_add_byte(&translation.parameters, '{');
    json_foreach (instruction, json_get(bytecode, "source"))
        put_source(&translation, instruction);
    put_steps(&translation, json_get(bytecode, "step"));
    buffer_add_byte(&translation.parameters, '}');
    return (Script){buffer_text(&translation.query), buffer_text(&translation.parameters)};
}

bool
bytecode_is_profiled(const Json *bytecode)
{
    const Json *steps = json_get(bytecode, "step");

    return json_first(steps) != NULL && steps->last->count == 1 &&
           text_is(instruction_name(steps->last), "profile");
}
