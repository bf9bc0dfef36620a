/*
 * join_table.c: hashes a table's rows by the columns that searches turn out to give.
 *
 * A row's shape is the set of those columns that it binds. A search makes one look-up for each
 * shape in the table, and nearly always there is just one.
 */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/operators/join_table.h"
#include "sparql/operators/row_set.h"

#define MAX_INDEXES 16
#define END_OF_CHAIN (-1)

typedef struct TableIndex
{
    KeyColumns given;
    RowSet shapes; /* of KeyColumns */
    RowSet keys;   /* with TERM_NONE outside their shapes */
    int64 *first;  /* row, by a key's number */
    int64 first_capacity;
    int64 *next; /* by row: the next with its key, in the order that they came */
    int64 next_capacity;
} TableIndex;

struct JoinTable
{
    int key_width;
    KeyColumns must_share;
    char *rows;
    Size row_size;
    int64 count;
    int64 capacity;

    TableIndex *indexes[MAX_INDEXES]; /* those past index_count are kept for their memory */
    int index_count;

    /* The search under way. */
    const TermId *sought;
    const TableIndex *index;
    int64 shapes_tried;
    int64 row;

    TermId key[FLEXIBLE_ARRAY_MEMBER]; /* scratch */
};

JoinTable *
join_table_create(int width, int key_width, KeyColumns must_share)
{
    JoinTable *table = palloc0(offsetof(JoinTable, key) + key_width * sizeof(TermId));

    table->key_width = key_width;
    table->must_share = must_share;
    table->row_size = offsetof(TableRow, values) + width * sizeof(TermId);
    return table;
}

void
join_table_clear(JoinTable *table)
{
    table->count = 0;
    table->index_count = 0;
}

static inline TableRow *
table_row(const JoinTable *table, int64 number)
{
    return (TableRow *) (table->rows + number * table->row_size);
}

TableRow *
join_table_add(JoinTable *table)
{
    table->rows = array_grow(table->rows, &table->capacity, table->count + 1, table->row_size);
    return table_row(table, table->count++);
}

static inline KeyColumns
bound_columns(const JoinTable *table, const TermId *values)
{
    KeyColumns bound = 0;

    for (int i = 0; i < table->key_width; i++)
        bound |= (KeyColumns) (values[i] != TERM_NONE) << i;
    return bound;
}

static inline const TermId *
key_in_shape(JoinTable *table, const TermId *values, KeyColumns shape)
{
    for (int i = 0; i < table->key_width; i++)
        table->key[i] = shape >> i & 1 ? values[i] : TERM_NONE;
    return table->key;
}

static void
fill_index(JoinTable *table, TableIndex *index)
{
    row_set_clear(&index->shapes);
    row_set_clear(&index->keys);
    index->next = array_grow(index->next, &index->next_capacity, table->count, sizeof(int64));
    for (int64 row = table->count - 1; row >= 0; row--)
    {
        const TermId *values = table_row(table, row)->values;
        KeyColumns shape = bound_columns(table, values) & index->given;

        query_tick();
        if (table->must_share != 0 && (shape & table->must_share) == 0)
            continue;

        int64 known = index->keys.count;
        int64 key = row_set_number(&index->keys, key_in_shape(table, values, shape));

        if (key == known)
        {
            row_set_add(&index->shapes, &shape);
            index->first = array_grow(index->first, &index->first_capacity, key + 1, sizeof(int64));
            index->first[key] = END_OF_CHAIN;
        }
        index->next[row] = index->first[key];
        index->first[key] = row;
    }
}

static pg_noinline const TableIndex *
add_index(JoinTable *table, KeyColumns given)
{
    table->index_count = Min(table->index_count + 1, MAX_INDEXES);

    TableIndex **index = &table->indexes[table->index_count - 1];

    if (*index == NULL)
    {
        *index = palloc(sizeof(TableIndex));
        **index = (TableIndex){.shapes = row_set_make(1), .keys = row_set_make(table->key_width)};
    }
    (*index)->given = given;
    fill_index(table, *index);
    return *index;
}

void
join_table_search(JoinTable *table, const TermId *key)
{
    KeyColumns given = bound_columns(table, key);
    int place = 0;

    while (place < table->index_count && table->indexes[place]->given != given)
        place++;
    table->index = place < table->index_count ? table->indexes[place] : add_index(table, given);
    table->sought = key;
    table->shapes_tried = 0;
    table->row = END_OF_CHAIN;
}

const TableRow *
join_table_next(JoinTable *table)
{
    const TableIndex *index = table->index;

    while (table->row == END_OF_CHAIN)
    {
        if (table->shapes_tried == index->shapes.count)
            return NULL;

        KeyColumns shape = *row_set_row(&index->shapes, table->shapes_tried++);
        int64 key = row_set_find(&index->keys, key_in_shape(table, table->sought, shape));

        query_tick();
        if (key >= 0)
            table->row = index->first[key];
    }

    const TableRow *row = table_row(table, table->row);

    table->row = index->next[table->row];
    return row;
}
