/* errors.c: the parts of an error report. */
#include "graticule.h"

#include "base/position.h"
#include "cypher/errors.h"

int
errkind(ErrorKind kind)
{
    errcode(kind.sqlstate);
    return errdetail("%s", kind.detail);
}

char *
cypher_place(const char *text, int offset)
{
    TextPosition position = position_advance((TextPosition){1, 1}, text, text + offset);

    return psprintf("line %lld, column %lld", (long long) position.line,
                    (long long) position.column);
}

int
errmsg_at(char *message, const char *text, int offset, const Spelling *nearest)
{
    const char *last_quote = strrchr(message, '"');
    char *advice = strstr(last_quote != NULL ? last_quote : message, "; ");

    if (advice != NULL)
    {
        *advice = '\0';
        errhint("%c%s.", pg_ascii_toupper(advice[2]), advice + 3);
    }
    else if (nearest != NULL)
        errhint_spelling(nearest);
    return errmsg("%s at %s", message, cypher_place(text, offset));
}
