/* load_options.c: reads and checks the options of a load. */
#include "graticule.h"

#include "mb/pg_wchar.h"

#include "base/text.h"
#include "formats/load_options.h"
#include "formats/value_json.h"

static void
refuse(const char *name, const char *expected)
{
    fail(ERRCODE_INVALID_PARAMETER_VALUE, "the option \"%s\" must be %s", name, expected);
}

/* Anything but a string gives an empty one, which no option takes. */
static char *
text_of(const JsonbValue *value)
{
    return value->type == jbvString ? pnstrdup(value->val.string.val, value->val.string.len) : "";
}

static void
read_on_conflict(LoadOptions *options, JsonbValue *value)
{
    static const char *const names[] = {"error", "skip", "update"};

    for (options->on_conflict = 0; options->on_conflict < lengthof(names); options->on_conflict++)
        if (pg_strcasecmp(text_of(value), names[options->on_conflict]) == 0)
            return;
    refuse("on_conflict", "\"error\", \"skip\" or \"update\"");
}

static void
read_label(LoadOptions *options, JsonbValue *value)
{
    options->label = value_from_jsonb(value, NULL);

    const ValueList *labels = value_items(options->label);
    bool is_valid = !value_is_map(options->label);

    for (int i = 0; i < labels->count; i++)
        is_valid &= labels->items[i].type == VALUE_STRING && labels->items[i].length > 0;
    if (!is_valid)
        refuse("label", "a name, or an array of names");
}

static void
read_encoding(LoadOptions *options, JsonbValue *value)
{
    options->encoding = pg_char_to_encoding(text_of(value));
    if (options->encoding < 0)
        refuse("encoding", "PostgreSQL's name for an encoding, such as WIN1252, LATIN1 or SJIS");
}

static void
read_contexts(LoadOptions *options, JsonbValue *value)
{
    if (value->type != jbvBinary || !JsonContainerIsObject(value->val.binary.data))
        refuse("contexts", "an object that has a JSON-LD document under each IRI");
    options->contexts = value->val.binary.data;
}

static void
read_base_iri(LoadOptions *options, JsonbValue *value)
{
    options->base_iri = text_of(value);
    if (options->base_iri[0] == '\0')
        refuse("base_iri", "an IRI");
}

static void
read_prefixes(LoadOptions *options, JsonbValue *value)
{
    Value prefixes = value_from_jsonb(value, NULL);
    bool is_valid = prefixes.type == VALUE_MAP;

    for (int i = 0; is_valid && i < map_count(prefixes.map); i++)
        is_valid = prefixes.map->values[i].type == VALUE_STRING;
    if (!is_valid)
        refuse("prefixes", "an object that has an IRI under each prefix");
    options->prefixes = prefixes.map;
}

static const struct
{
    const char *name;
    LoadOption flag;
    void (*read)(LoadOptions *options, JsonbValue *value);
} option_table[] = {
    {"on_conflict", OPTION_ON_CONFLICT, read_on_conflict},
    {"label", OPTION_LABEL, read_label},
    {"encoding", OPTION_ENCODING, read_encoding},
    {"contexts", OPTION_CONTEXTS, read_contexts},
    {"base_iri", OPTION_BASE_IRI, read_base_iri},
    {"prefixes", OPTION_PREFIXES, read_prefixes},
};

static void
read_option(LoadOptions *options, const char *name, JsonbValue *value)
{
    size_t i = 0;

    while (i < lengthof(option_table) && strcmp(option_table[i].name, name) != 0)
        i++;
    if (i == lengthof(option_table))
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("unknown load option \"%s\"", text_excerpt(name, strlen(name))),
                        errhint("The options are on_conflict, label, encoding, contexts, "
                                "base_iri and prefixes.")));
    if (value->type == jbvNull)
        return;
    options->given |= option_table[i].flag;
    option_table[i].read(options, value);
}

LoadOptions
load_options_argument(FunctionCallInfo fcinfo, int argument)
{
    LoadOptions options = {0};
    JsonbValue name, value;

    /* The functions lack the argument between installing this version and updating the extension.
     */
    if (argument >= PG_NARGS() || PG_ARGISNULL(argument))
        return options;

    Jsonb *json = PG_GETARG_JSONB_P(argument);

    if (!JB_ROOT_IS_OBJECT(json))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "options must be a JSON object");

    JsonbIterator *members = JsonbIteratorInit(&json->root);

    JsonbIteratorNext(&members, &name, true);
    while (JsonbIteratorNext(&members, &name, true) == WJB_KEY)
    {
        JsonbIteratorNext(&members, &value, true);
        read_option(&options, text_of(&name), &value);
    }
    return options;
}

void
load_options_check(const LoadOptions *options, int allowed, const char *source)
{
    for (size_t i = 0; i < lengthof(option_table); i++)
        if (options->given & ~allowed & option_table[i].flag)
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "the option \"%s\" does not apply to %s",
                 option_table[i].name, source);
}
