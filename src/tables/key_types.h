/* key_types.h: the kinds of column whose values have just one spelling in an id. */
#ifndef TABLES_KEY_TYPES_H
#define TABLES_KEY_TYPES_H

#include "catalog/pg_type_d.h"
#include "utils/lsyscache.h"

typedef enum KeyType
{
    KEY_INTEGER, /* or the place of a row, as a number */
    KEY_UUID,
    KEY_TEXT,
    KEY_OTHER /* equal values may be spelt differently, as 1.0 and 1.00 are */
} KeyType;

static inline KeyType
key_type_of(Oid type, Oid collation)
{
    if (type == INT2OID || type == INT4OID || type == INT8OID || type == OIDOID || type == TIDOID)
        return KEY_INTEGER;
    if (type == UUIDOID)
        return KEY_UUID;
    return (type == TEXTOID || type == VARCHAROID) && OidIsValid(collation) &&
                   get_collation_isdeterministic(collation)
               ? KEY_TEXT
               : KEY_OTHER;
}

#define key_type(column) key_type_of((column)->type, (column)->collation)

#endif
