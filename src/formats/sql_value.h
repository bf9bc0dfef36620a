/* sql_value.h: the datums of any SQL type as a property graph's values. */
#ifndef FORMATS_SQL_VALUE_H
#define FORMATS_SQL_VALUE_H

#include "value/property/value.h"

typedef struct SqlConversion SqlConversion;

/* In the current memory context. JSON is plain, unless it may hold typed GraphSON. */
extern SqlConversion *sql_conversion_create(Oid type, bool reads_graphson);

/*
 * A type that graphs lack gives its text. So does a value that they lack, such as an infinite
 * date, and then problem is set to words that can follow the column's name. The result may point
 * into the datum.
 */
extern Value sql_value(SqlConversion *conversion, Datum datum, const char **problem);

#endif
