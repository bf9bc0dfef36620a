/*
 * join_table.c: hashes a table's rows by the columns that searches turn out to give.
 *
 * A row's shape is the set of those columns that it binds. A search makes one look-up for each
 * shape in the table, and nearly always there is just one.
 */
#include "graticule.h"

#include "base/memory_limit.h"
#include "engine/operators/join_table.h"
#include "engine/row_set.h"
#include "engine/spill/hash_file.h"

#define MAX_INDEXES 16
#define MIN_ROWS_TO_SPILL 256
#define END_OF_CHAIN (-1)

typedef struct TableIndex
{
    KeyColumns given;
    RowSet shapes;  /* of KeyColumns */
    HashFile *file; /* if the table is on disk; otherwise the rest */
    RowSet keys;    /* with TERM_NONE outside their shapes */
    int64 *first;   /* row, by a key's number */
    int64 first_capacity;
    int64 *next; /* by row: the next with its key, in the order that they came */
    int64 next_capacity;
} TableIndex;

struct JoinTable
{
    Engine *engine;
    int key_width;
    KeyColumns must_share;
    int row_words;
    TermId *rows;
    int64 count;
    int64 capacity;
    Spool *spool; /* has the rows instead, once they do not fit */
    bool has_spilled;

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
join_table_create(Engine *engine, int width, int key_width, KeyColumns must_share)
{
    JoinTable *table = palloc0(offsetof(JoinTable, key) + key_width * sizeof(TermId));

    table->engine = engine;
    table->key_width = key_width;
    table->must_share = must_share;
    table->row_words = 1 + width;
    return table;
}

static void
drop_file(TableIndex *index)
{
    if (index->file != NULL)
        hash_file_free(index->file);
    index->file = NULL;
}

void
join_table_clear(JoinTable *table)
{
    for (int i = 0; i < table->index_count; i++)
        drop_file(table->indexes[i]);
    if (table->spool != NULL)
        spool_free(table->spool);
    table->spool = NULL;
    table->count = 0;
    table->index_count = 0;
}

bool
join_table_has_spilled(const JoinTable *table)
{
    return table->has_spilled;
}

static inline TableRow *
table_row(const JoinTable *table, int64 number)
{
    return (TableRow *) (table->rows + number * table->row_words);
}

/* Counts an index too, at its largest: a key, a first and a next row, and buckets, all doubled. */
static bool
has_room_to_grow(const JoinTable *table)
{
    int words = table->row_words + 2 * (table->key_width + 4);

    return table->count < MIN_ROWS_TO_SPILL ||
           engine_has_room(table->engine, 2.0 * table->count * words * sizeof(TermId));
}

static void
spill(JoinTable *table)
{
    table->spool = spool_create(table->engine, table->row_words);
    for (int64 row = 0; row < table->count; row++)
    {
        CHECK_FOR_INTERRUPTS();
        memcpy(spool_append(table->spool), table_row(table, row),
               table->row_words * sizeof(TermId));
    }
    pfree(table->rows);
    table->rows = NULL;
    table->count = table->capacity = 0;
    table->has_spilled = true;
}

TableRow *
join_table_add(JoinTable *table)
{
    if (table->count == table->capacity && !has_room_to_grow(table))
        spill(table);
    if (table->spool != NULL)
        return (TableRow *) spool_append(table->spool);
    table->rows = array_grow(table->rows, &table->capacity, table->count + 1,
                             table->row_words * sizeof(TermId));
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

static inline bool
may_join(const JoinTable *table, KeyColumns shape)
{
    return table->must_share == 0 || (shape & table->must_share) != 0;
}

static void
fill_file(JoinTable *table, TableIndex *index)
{
    index->file = hash_file_create(table->engine, table->row_words);
    for (int64 number = 0; number < spool_count(table->spool); number++)
    {
        const TermId *row = spool_row(table->spool, number);
        const TermId *values = ((const TableRow *) row)->values;
        KeyColumns shape = bound_columns(table, values) & index->given;

        query_tick();
        if (!may_join(table, shape))
            continue;
        row_set_add(&index->shapes, &shape);
        hash_file_add(index->file, row_hash(key_in_shape(table, values, shape), table->key_width),
                      row);
    }
}

static void
fill_index(JoinTable *table, TableIndex *index)
{
    row_set_clear(&index->keys);
    index->next = array_grow(index->next, &index->next_capacity, table->count, sizeof(int64));
    for (int64 row = table->count - 1; row >= 0; row--)
    {
        const TermId *values = table_row(table, row)->values;
        KeyColumns shape = bound_columns(table, values) & index->given;

        query_tick();
        if (!may_join(table, shape))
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
    row_set_clear(&(*index)->shapes);
    drop_file(*index);
    (table->spool != NULL ? fill_file : fill_index)(table, *index);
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

/* Moves the search to the next shape, and returns the key that it has there. NULL at the end. */
static inline const TermId *
next_shape(JoinTable *table)
{
    query_tick();
    if (table->shapes_tried == table->index->shapes.count)
        return NULL;
    return key_in_shape(table, table->sought,
                        *row_set_row(&table->index->shapes, table->shapes_tried++));
}

static bool
has_sought_key(const JoinTable *table, const TermId *values)
{
    for (int i = 0; i < table->key_width; i++)
        if ((table->index->given >> i & 1) && values[i] != table->key[i])
            return false;
    return true;
}

static const TableRow *
next_on_disk(JoinTable *table)
{
    HashFile *file = table->index->file;

    for (;;)
    {
        const TableRow *row = table->shapes_tried > 0 ? (TableRow *) hash_file_next(file) : NULL;

        CHECK_FOR_INTERRUPTS();
        if (row != NULL && has_sought_key(table, row->values))
            return row;
        if (row != NULL)
            continue;
        if (next_shape(table) == NULL)
            return NULL;
        hash_file_search(file, row_hash(table->key, table->key_width));
    }
}

const TableRow *
join_table_next(JoinTable *table)
{
    const TableIndex *index = table->index;

    if (index->file != NULL)
        return next_on_disk(table);
    while (table->row == END_OF_CHAIN)
    {
        if (next_shape(table) == NULL)
            return NULL;

        int64 key = row_set_find(&index->keys, table->key);

        if (key >= 0)
            table->row = index->first[key];
    }

    const TableRow *row = table_row(table, table->row);

    CHECK_FOR_INTERRUPTS();
    table->row = index->next[table->row];
    return row;
}
