/* totals.h: recognises the row of sums that a spreadsheet adds to a table. */
#ifndef FORMATS_CSV_TOTALS_H
#define FORMATS_CSV_TOTALS_H

#include "formats/csv/records.h"

/* The field with a word such as "Total", if all the others are blank or figures; otherwise NULL. */
extern const CsvField *csv_totals_caption(const CsvRecord *record);

#endif
