/* records.h: splits CSV into records and fields. COPY cannot, since it fixes the columns. */
#ifndef FORMATS_CSV_RECORDS_H
#define FORMATS_CSV_RECORDS_H

#include "formats/input.h"

#define CSV_FIELD_LIMIT 100000

typedef struct CsvField
{
    const char *start; /* in the source's window, for positions */
    const char *text;  /* without quotes or outer spaces */
    size_t length;
    bool quoted;
} CsvField;

typedef struct CsvRecord
{
    CsvField *fields;
    int count;
    int capacity;
} CsvRecord;

extern CsvRecord csv_record_create(void);

/*
 * Reads up to a LF, CRLF or CR outside quotes; false at the end of input. The fields last until
 * the next call. Those with doubled quotes are copied to the current memory context.
 */
extern bool csv_read_record(Input *input, char delimiter, CsvRecord *record);

#endif
