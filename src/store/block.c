/* block.c: packs, checks and searches blocks. */
#include "graticule.h"

#include "libpq/pqformat.h"
#include "port/pg_bitutils.h"

#include "store/block.h"

/* A code is read with one 8-byte load at any bit offset. Wider ones are stored whole. */
#define WIDEST_CODE 57
#define MAX_BASES 64

typedef struct ColumnLayout
{
    int base_count;
    int distance_bits;
    int distance_shift;
    uint64 bases[256];
    uint8 selectors[256]; /* by top byte; for writing only */
} ColumnLayout;

static int
bits_for(uint64 number)
{
    return number == 0 ? 0 : pg_leftmost_one_pos64(number) + 1;
}

static int
layout_width(const ColumnLayout *layout)
{
    return bits_for(layout->base_count - 1) + layout->distance_bits;
}

static Size
code_bytes(int count, int width)
{
    return (count * width + 7) / 8;
}

static void
choose_layout(ColumnLayout *layout, const uint64 *numbers, int count, int stride)
{
    bool seen[256] = {false};
    uint64 distances = 0;

    layout->base_count = 0;
    for (int row = 0; row < count; row++)
    {
        uint64 number = numbers[row * stride];
        uint8 top = number >> 56;

        if (!seen[top])
        {
            seen[top] = true;
            layout->selectors[top] = layout->base_count;
            layout->bases[layout->base_count++] = number;
        }
        else if (number < layout->bases[layout->selectors[top]])
            layout->bases[layout->selectors[top]] = number;
    }
    for (int row = 0; row < count; row++)
    {
        uint64 number = numbers[row * stride];

        distances |= number - layout->bases[layout->selectors[number >> 56]];
    }
    layout->distance_shift = distances == 0 ? 0 : pg_rightmost_one_pos64(distances);
    layout->distance_bits = bits_for(distances >> layout->distance_shift);
    if (layout->base_count > MAX_BASES || layout_width(layout) > WIDEST_CODE)
        *layout = (ColumnLayout){.base_count = 1, .distance_bits = 64};
}

static void
write_codes(StringInfo out, const ColumnLayout *layout, const uint64 *numbers, int count,
            int stride)
{
    int width = layout_width(layout);
    Size length = code_bytes(count, width);
    uint64 pending = 0;
    int pending_bits = 0;

    enlargeStringInfo(out, length + sizeof(uint64));

    char *next = out->data + out->len;

    for (int row = 0; row < count && width > 0; row++)
    {
        uint64 number = numbers[row * stride];
        uint64 selector = layout->selectors[number >> 56];
        uint64 distance = (number - layout->bases[selector]) >> layout->distance_shift;

        pending |= (selector << (layout->distance_bits & 63) | distance) << pending_bits;
        pending_bits += width;

        uint64 little_endian = pg_bswap64(pg_hton64(pending));

        memcpy(next, &little_endian, sizeof little_endian);
        next += pending_bits / 8;
        pending = pending_bits == 64 ? 0 : pending >> (pending_bits & ~7);
        pending_bits %= 8;
    }
    out->len += length;
}

void
block_write(StringInfo out, const uint64 *rows, int count, int columns)
{
    pq_sendint16(out, count);
    for (int column = 0; column < columns; column++)
    {
        ColumnLayout layout;

        choose_layout(&layout, rows + column, count, columns);
        pq_sendint8(out, layout.base_count);
        pq_sendint8(out, layout.distance_bits);
        pq_sendint8(out, layout.distance_shift);
        for (int base = 0; base < layout.base_count; base++)
            pq_sendint64(out, layout.bases[base]);
        write_codes(out, &layout, rows + column, count, columns);
    }
}

/* Reads a column with pointers into the stored bytes, and returns how many bases it has. */
static int
read_column(ByteReader *bytes, int count, PackedColumn *column, ByteReader *bases)
{
    int base_count = bytes_number(bytes, 1);
    int distance_bits = bytes_number(bytes, 1);
    int distance_shift = bytes_number(bytes, 1);
    int selector_bits = bits_for(base_count - 1);
    int width = selector_bits + distance_bits;

    if (base_count < 1 || base_count > MAX_BASES || distance_shift > 63 ||
        (width > WIDEST_CODE && !(width == 64 && selector_bits == 0)))
        fail_damaged("a block has an impossible column");
    bases->next = bytes_take(bytes, base_count * sizeof(uint64));
    bases->end = bytes->next;
    *column = (PackedColumn){
        .codes = (const uint8 *) bytes_take(bytes, code_bytes(count, width)),
        .distance_mask = width == 64 ? PG_UINT64_MAX : (UINT64CONST(1) << distance_bits) - 1,
        .selector_mask = (1 << selector_bits) - 1,
        .width = width,
        .selector_shift = distance_bits & 63,
        .distance_shift = distance_shift,
    };
    return 1 << selector_bits;
}

void *
block_read(ByteReader *bytes, int columns, Size header, MemoryContext context)
{
    int count = bytes_number(bytes, 2);
    PackedColumn stored[BLOCK_MAX_COLUMNS];
    ByteReader stored_bases[BLOCK_MAX_COLUMNS];
    int base_count = 0;
    Size code_size = sizeof(uint64); /* room for the last code's load */

    if (count < 1 || count > BLOCK_ROWS)
        fail_damaged("a block claims %d rows", count);
    for (int i = 0; i < columns; i++)
    {
        base_count += read_column(bytes, count, &stored[i], &stored_bases[i]);
        code_size += code_bytes(count, stored[i].width);
    }

    Size size = header + offsetof(PackedBlock, column) + columns * sizeof(PackedColumn) +
                base_count * sizeof(uint64) + code_size;
    char *memory = MemoryContextAllocZero(context, size);
    PackedBlock *block = (PackedBlock *) (memory + header);
    uint64 *bases = (uint64 *) &block->column[columns];
    uint8 *codes = (uint8 *) (bases + base_count);

    block->count = count;
    block->size = size;
    for (int i = 0; i < columns; i++)
    {
        Size length = code_bytes(count, stored[i].width);

        block->column[i] = stored[i];
        block->column[i].bases = bases;
        block->column[i].codes = memcpy(codes, stored[i].codes, length);
        for (int base = 0; stored_bases[i].next < stored_bases[i].end; base++)
            bases[base] = bytes_number(&stored_bases[i], sizeof(uint64));
        bases += stored[i].selector_mask + 1;
        codes += length;
    }
    return memory;
}

void
column_unpack(const PackedColumn *column, int start, int count, uint64 *restrict out)
{
    PackedColumn copy = *column;

    if (copy.width == 0)
    {
        for (int i = 0; i < count; i++)
            out[i] = copy.bases[0];
    }
    else if (copy.selector_mask == 0)
    {
        /* The same loop as below, where the compiler knows that there is one base. */
        copy.selector_mask = 0;
        for (int i = 0; i < count; i++)
            out[i] = column_get(&copy, start + i);
    }
    else
    {
        for (int i = 0; i < count; i++)
            out[i] = column_get(&copy, start + i);
    }
}

void
block_unpack(const PackedBlock *block, int columns, uint64 *rows)
{
    for (int column = 0; column < columns; column++)
    {
        PackedColumn copy = block->column[column];

        for (int row = 0; row < block->count; row++)
            rows[row * columns + column] = column_get(&copy, row);
    }
}

/* The first row of a span that is not empty whose number is above limit, or else its end. */
static pg_attribute_always_inline int
first_above(const PackedColumn *column, RowSpan span, uint64 limit)
{
    int row = span.start;

    /* Without a branch on the comparison, which could not be predicted. */
    for (int length = span.end - span.start; length > 1; length -= length / 2)
        row += column_get(column, row + length / 2 - 1) <= limit ? length / 2 : 0;
    return row + (column_get(column, row) <= limit);
}

static pg_attribute_always_inline RowSpan
narrow(const PackedColumn *column, RowSpan span, uint64 low, uint64 high)
{
    if (column_get(column, span.start) < low)
        span.start = column->width == 0 ? span.end : first_above(column, span, low - 1);
    if (span.start == span.end || column_get(column, span.end - 1) <= high)
        return span;

    /* Most matches are a few rows long, so look close by before searching the rest. */
    for (int step = 2; span.start + step < span.end; step *= 8)
        if (column_get(column, span.start + step - 1) > high)
            span.end = span.start + step;
    span.end = first_above(column, span, high);
    return span;
}

RowSpan
block_find(const PackedBlock *block, const Key *low, const Key *high, int bound)
{
    RowSpan span = {0, block->count};

    for (int i = 0; i <= Min(bound, FACT_COLUMNS - 1) && span.start < span.end; i++)
        span = narrow(&block->column[i], span, low->part[i], high->part[i]);
    return span;
}
