/* pace.c: weighs queries by keys against a scan. */
#include "graticule.h"

#include "base/settings.h"
#include "tables/pace.h"

#define FIRST_ROWS 1024
#define GROWTH 3

/* In rows of a scan. */
#define QUERY_COST 250
#define KEY_COST 6
#define INDEXED_ROW_COST 2

#define SCANS_BEFORE_WHOLE 2
#define QUERIES_OF_A_VIEW 64

/* What a row takes in memory, and how much of graticule.memory_limit a source may take unasked. */
#define ROW_BYTES 128
#define MEMORY_SHARE 4

int64
pace_keys(const Pace *pace, double rows_per_key)
{
    double rows = Min(FIRST_ROWS + pace->rows * GROWTH, MOST_KEYS);

    return Max((int64) (rows / Max(rows_per_key, 1)), 1);
}

bool
pace_prefers_whole(Pace *pace, const Mapping *mapping, int64 keys, double rows, bool is_indexed)
{
    const OpenSource *source = mapping->source;

    pace->queries++;
    pace->keys += keys;
    pace->rows += rows;
    if (!setting_optimize || source->is_foreign ||
        mapping->size * ROW_BYTES * MEMORY_SHARE > setting_memory_limit * 1024.0)
        return false;
    if (!source->is_table)
        return pace->queries > QUERIES_OF_A_VIEW;
    if (!is_indexed && pace->queries > SCANS_BEFORE_WHOLE)
        return true;
    return mapping->size > 0 && (pace->queries - 1) * QUERY_COST + (double) pace->keys * KEY_COST +
                                        pace->rows * INDEXED_ROW_COST >
                                    mapping->size;
}

bool
mapping_is_about(const Mapping *mapping, int64 rows)
{
    return mapping->size > 0 && mapping->size <= (double) rows * 4;
}

bool
key_is_indexed(const KeyColumns *key)
{
    for (int i = 0; i < key->count; i++)
        if (key->columns[i]->is_indexed)
            return true;
    return false;
}
