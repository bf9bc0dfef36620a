/* token.c: the names of Gremlin's enumerated constants. */
#include "graticule.h"

#include "value/property/token.h"

#define TOKEN_NAMES(constant, family, name) {#family, #name},

static const struct
{
    const char *family;
    const char *name;
} tokens[] = {TOKENS(TOKEN_NAMES)};

const char *
token_family(Token token)
{
    return tokens[token].family;
}

const char *
token_name(Token token)
{
    return tokens[token].name;
}

bool
token_find(const char *family, const char *name, Token *token)
{
    for (int i = 0; i < TOKEN_COUNT; i++)
    {
        if (strcmp(tokens[i].name, name) == 0 &&
            (family == NULL || strcmp(tokens[i].family, family) == 0))
        {
            *token = (Token) i;
            return true;
        }
    }
    return false;
}
