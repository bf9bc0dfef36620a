/* constants.c: the names that stand for tokens, for the keys of options and for their values. */
#include "graticule.h"

#include "base/text.h"
#include "gremlin/parse/grammar.h"
#include "gremlin/parse/step_def.h"
#include "gremlin/parse/syntax.h"

typedef struct Constant
{
    const char *family;
    const char *name;
    const char *text; /* NULL for a number */
    int number;
} Constant;

static const Constant constants[] = {
    {"WithOptions", "tokens", "~tinkerpop.valueMap.tokens"},
    {"WithOptions", "none", .number = 0},
    {"WithOptions", "ids", .number = 1},
    {"WithOptions", "labels", .number = 2},
    {"WithOptions", "keys", .number = 4},
    {"WithOptions", "values", .number = 8},
    {"WithOptions", "all", .number = 15},
    {"WithOptions", "indexer", "~tinkerpop.index.indexer"},
    {"WithOptions", "list", .number = 0},
    {"WithOptions", "map", .number = 1},
    {"ConnectedComponent", "component", "gremlin.connectedComponentVertexProgram.component"},
    {"ConnectedComponent", "edges", "~tinkerpop.connectedComponent.edges"},
    {"ConnectedComponent", "propertyName", "~tinkerpop.connectedComponent.propertyName"},
    {"PageRank", "edges", "~tinkerpop.pageRank.edges"},
    {"PageRank", "times", "~tinkerpop.pageRank.times"},
    {"PageRank", "propertyName", "~tinkerpop.pageRank.propertyName"},
    {"PeerPressure", "edges", "~tinkerpop.peerPressure.edges"},
    {"PeerPressure", "times", "~tinkerpop.peerPressure.times"},
    {"PeerPressure", "propertyName", "~tinkerpop.peerPressure.propertyName"},
    {"ShortestPath", "target", "~tinkerpop.shortestPath.target"},
    {"ShortestPath", "edges", "~tinkerpop.shortestPath.edges"},
    {"ShortestPath", "distance", "~tinkerpop.shortestPath.distance"},
    {"ShortestPath", "maxDistance", "~tinkerpop.shortestPath.maxDistance"},
    {"ShortestPath", "includeEdges", "~tinkerpop.shortestPath.includeEdges"},
    {"IO", "reader", "~tinkerpop.io.reader"},
    {"IO", "writer", "~tinkerpop.io.writer"},
    {"IO", "gryo", "gryo"},
    {"IO", "graphson", "graphson"},
    {"IO", "graphml", "graphml"},
};

/* TinkerPop's own options have keys that go on with the name of their step. */
#define OPTION_PREFIX "~tinkerpop."

/* Directions have other names too, and types may be in either case. */
bool
grammar_find_token(const char *family, const char *name, Token *token)
{
    if (token_find(family, name, token))
        return true;
    if ((family == NULL || strcmp(family, "Direction") == 0) &&
        (strcmp(name, "from") == 0 || strcmp(name, "to") == 0))
    {
        *token = name[0] == 'f' ? TOKEN_DIRECTION_OUT : TOKEN_DIRECTION_IN;
        return true;
    }
    if (family == NULL || strcmp(family, "GType") == 0)
        for (*token = TOKEN_GTYPE_BIGDECIMAL; *token <= TOKEN_GTYPE_VPROPERTY; (*token)++)
            if (pg_strcasecmp(name, token_name(*token)) == 0)
                return true;
    return false;
}

Value
grammar_constant(const Parser *parser, const Lexeme *family, const Lexeme *name)
{
    Token token;

    if (grammar_find_token(family->value.string, name->value.string, &token))
        return value_token(token);
    for (size_t i = 0; i < lengthof(constants); i++)
        if (lexeme_is_name(family, constants[i].family) && lexeme_is_name(name, constants[i].name))
            return constants[i].text != NULL ? value_cstring(constants[i].text)
                                             : value_int(constants[i].number);

    Lexeme whole = *family;
    whole.value = value_cstring(psprintf("%s.%s", family->value.string, name->value.string));

    Spelling spelling = spelling_start(whole.value.string);
    for (token = 0; token < TOKEN_COUNT; token++)
        spelling_consider(&spelling, psprintf("%s.%s", token_family(token), token_name(token)));
    for (size_t i = 0; i < lengthof(constants); i++)
        spelling_consider(&spelling, psprintf("%s.%s", constants[i].family, constants[i].name));
    grammar_unknown(parser, &whole, "constant", &spelling);
}

static bool
has_prefix(const char *text, const char *prefix)
{
    return text != NULL && strncmp(text, prefix, strlen(prefix)) == 0;
}

void
grammar_check_option(const Parser *parser, const Step *step, const Step *with)
{
    const char *key = value_to_cstring(with->arguments[0], NULL);
    const char *prefix = psprintf(OPTION_PREFIX "%s.", step->def->name);
    StringInfoData known;

    initStringInfo(&known);
    for (const Constant *option = constants; option < constants + lengthof(constants); option++)
    {
        if (!has_prefix(option->text, prefix))
            continue;
        if (strcmp(option->text, key) == 0)
            return;
        appendStringInfo(&known, "%s%s.%s", known.len > 0 ? ", " : "", option->family,
                         option->name);
    }
    if (known.len > 0 || has_prefix(key, OPTION_PREFIX))
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("%s() has no option \"%s\" at %s", step->def->name,
                               text_excerpt(key, strlen(key)),
                               gremlin_position(parser->text, with->offset)),
                        known.len > 0 ? errhint("Its options are: %s.", known.data) : 0));
}
