/* values.h: the values of columns as terms, and ranges of terms as conditions on columns. */
#ifndef TABLES_VALUES_H
#define TABLES_VALUES_H

#include "tables/sql.h"

static inline bool
range_meets_tag(TermRange range, TermTag tag)
{
    return range.first <= term_tag_range(tag).last && range.last >= term_tag_range(tag).first;
}

/* An infinite date or timestamp is the first or the last that a graph can hold. */
extern Value column_value(MappedGraph *graph, SourceColumn *column, Datum datum);

/* TERM_NONE for a null, JSON's too. */
extern TermId column_term(MappedGraph *graph, SourceColumn *column, Datum datum, bool is_null);

/* False if no value of the column's type has a term in the range. */
extern bool column_may_hold(const SourceColumn *column, TermRange terms);

/* For such a range: a condition that all those values meet, and few others. NULL if there is none.
 */
extern const char *column_within(MappedGraph *graph, SqlParameters *parameters, const char *alias,
                                 const SourceColumn *column, TermRange terms);

/* Whether the column is of the extension's own geometry type, whose indexes find boxes. */
extern bool column_is_geometry(const SourceColumn *column);

extern const char *column_meets_box(SqlParameters *parameters, const char *alias,
                                    const SourceColumn *column, Box box);

/* The digits that a numeric column allows in all and after the point. False if it allows any. */
extern bool column_digits(const SourceColumn *column, int *precision, int *scale);

/* The datum of a date, or of a timestamp of either type, rounded down. False if it is out of range.
 */
extern bool datum_of_moment(Value moment, Datum *datum);

#endif
