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
errhint_nearest(const Spelling *nearest)
{
    return nearest != NULL ? errhint_spelling(nearest) : 0;
}
