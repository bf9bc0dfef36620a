/* header.h: the header rows of Gremlin's, Neo4j's and Gephi's CSV. */
#ifndef FORMATS_CSV_HEADER_H
#define FORMATS_CSV_HEADER_H

#include "formats/csv/column.h"
#include "formats/csv/records.h"

typedef enum CsvDialect
{
    DIALECT_NONE,
    DIALECT_GREMLIN,
    DIALECT_NEO4J,
    DIALECT_GEPHI
} CsvDialect;

typedef struct CsvHeader
{
    CsvDialect dialect;
    TabularShape shape;
    CsvColumn *columns;
    int count;
    bool quotes_all; /* the writer quotes blanks too, so "" is not an empty string */
    bool has_index;  /* the first column has no name, and may number the rows of a data frame */
} CsvHeader;

/* Passes over title lines, and returns the header's delimiter; 0 if the input is blank. */
extern char csv_find_header(Input *input);

/* DIALECT_NONE for a record that is no header. */
extern CsvDialect csv_dialect_of(const CsvRecord *record);

/* The result is in the current memory context. */
extern CsvHeader csv_read_header(GraphBuilder *builder, Input *input, const CsvRecord *record);

/* Whether a record below a header is another, as where files were joined. */
extern bool csv_is_later_header(Input *input, const CsvHeader *header, const CsvRecord *record);

#endif
