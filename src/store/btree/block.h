/*
 * block.h: up to BLOCK_MAX_ROWS rows of 64-bit numbers, packed column by column with random access.
 *
 * A column splits its numbers by top byte, which for term ids is the tag, and keeps the least of
 * each group as a base. A number is then a code of fixed width: which base, and the distance from
 * it without the low zero bits that all distances share. docs/internals/storage.md has the layout.
 */
#ifndef STORE_BLOCK_H
#define STORE_BLOCK_H

#include "lib/stringinfo.h"
#include "port/pg_bswap.h"

#include "store/heap/bytes.h"
#include "store/key.h"

#define BLOCK_ROWS 256 /* as a load fills them */
#define BLOCK_MAX_ROWS 512
#define BLOCK_MAX_COLUMNS 6

typedef struct PackedColumn
{
    const uint8 *codes;
    const uint64 *bases; /* one for every value that a code's high bits can take */
    uint64 distance_mask;
    uint32 selector_mask;
    uint8 width;
    uint8 selector_shift;
    uint8 distance_shift;
} PackedColumn;

typedef struct PackedBlock
{
    int count;
    PackedColumn column[FLEXIBLE_ARRAY_MEMBER];
} PackedBlock;

/* The rows from start up to, not including, end. */
typedef struct RowSpan
{
    int start;
    int end;
} RowSpan;

/* Appends the block of count rows, given as one array of count * columns numbers. */
extern void block_write(StringInfo out, const uint64 *rows, int count, int columns);

/* Checks and copies a block into one allocation, which starts with header spare bytes. */
extern void *block_read(ByteReader *bytes, int columns, Size header, MemoryContext context);

extern void column_unpack(const PackedColumn *column, int start, int count, uint64 *out);

/* Unpacks a whole block, the reverse of block_write. */
extern void block_unpack(const PackedBlock *block, int columns, uint64 *rows);

/*
 * In a sorted block, the rows from low to high, which are equal in their first bound columns. The
 * columns after the next one are ignored. An empty span starts where such rows would go.
 */
extern RowSpan block_find(const PackedBlock *block, const Key *low, const Key *high, int bound);

/* In a sorted block, the first row that is at least key. */
static inline int
block_lower_bound(const PackedBlock *block, const Key *key)
{
    return block_find(block, key, key, FACT_COLUMNS).start;
}

/* A row's code, below bits of the codes that follow it. */
static inline uint64
column_code(const PackedColumn *column, int row)
{
    uint32 bit = (uint32) row * column->width;
    uint64 code;

    memcpy(&code, column->codes + bit / 8, sizeof code);
#ifdef WORDS_BIGENDIAN
    code = pg_bswap64(code);
#endif
    return code >> bit % 8;
}

static inline uint64
column_get(const PackedColumn *column, int row)
{
    uint64 code = column_code(column, row);

    return column->bases[code >> column->selector_shift & column->selector_mask] +
           ((code & column->distance_mask) << column->distance_shift);
}

static inline Key
block_key(const PackedBlock *block, int row)
{
    return (Key){{column_get(&block->column[0], row), column_get(&block->column[1], row),
                  column_get(&block->column[2], row), column_get(&block->column[3], row)}};
}

#endif
