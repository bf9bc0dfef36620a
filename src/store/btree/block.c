/* block.c: packs, checks and searches blocks. */
#include "graticule.h"

#include "libpq/pqformat.h"
#include "port/pg_bitutils.h"

#include "store/btree/block.h"

/* A code is read with one 8-byte load at any bit offset. Wider ones are stored whole. */
#define WIDEST_CODE 57
#define MAX_BASES 64

/* Elements with generated ids lie far above those that users number, and differ in this bit. */
#define GENERATED_BIT 46
#define GROUPS (256 + TAG_PROPERTY + 1)

typedef struct ColumnLayout
{
    int base_count;
    int distance_bits;
    int distance_shift;
    uint64 bases[GROUPS];
    uint16 selectors[GROUPS]; /* by group */
} ColumnLayout;

/* The numbers of a group share a base. */
static inline int
group_of(uint64 number)
{
    int top = number >> TERM_PAYLOAD_BITS;

    return top + 256 * ((top >= TAG_VERTEX) & (top <= TAG_PROPERTY) & (number >> GENERATED_BIT));
}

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

/* These two set the bases, and return a number with the highest and lowest bits of any distance. */

static uint64
choose_bases(ColumnLayout *layout, const uint64 *numbers, int count, int stride)
{
    bool seen[GROUPS] = {false};
    uint64 distances = 0;

    layout->base_count = 0;
    for (int row = 0; row < count; row++)
    {
        uint64 number = numbers[row * stride];
        int group = group_of(number);

        if (!seen[group])
        {
            seen[group] = true;
            layout->selectors[group] = layout->base_count;
            layout->bases[layout->base_count++] = number;
        }
        else if (number < layout->bases[layout->selectors[group]])
            layout->bases[layout->selectors[group]] = number;
    }
    for (int row = 0; row < count; row++)
    {
        uint64 number = numbers[row * stride];

        distances |= number - layout->bases[layout->selectors[group_of(number)]];
    }
    return distances;
}

/* Most columns have one group, which one quick pass shows. */
static uint64
try_one_base(ColumnLayout *layout, const uint64 *numbers, int count, int stride)
{
    uint64 least = numbers[0];
    uint64 greatest = numbers[0];
    uint64 differing = 0;

    for (int row = 1; row < count; row++)
    {
        uint64 number = numbers[row * stride];

        least = Min(least, number);
        greatest = Max(greatest, number);
        differing |= number ^ numbers[0];
    }
    if (differing >> TERM_PAYLOAD_BITS != 0 ||
        group_of(numbers[0]) != group_of(numbers[0] ^ differing))
        return choose_bases(layout, numbers, count, stride);
    layout->base_count = 1;
    layout->bases[0] = least;
    return (greatest - least) | (differing & -differing);
}

static void
choose_layout(ColumnLayout *layout, const uint64 *numbers, int count, int stride)
{
    uint64 distances = try_one_base(layout, numbers, count, stride);

    layout->distance_shift = distances == 0 ? 0 : pg_rightmost_one_pos64(distances);
    layout->distance_bits = bits_for(distances >> layout->distance_shift);
    if (layout->base_count > MAX_BASES || layout_width(layout) > WIDEST_CODE)
        *layout = (ColumnLayout){.base_count = 1, .distance_bits = 64};
}

static pg_attribute_always_inline void
write_codes(StringInfo out, const ColumnLayout *layout, const uint64 *numbers, int count,
            int stride, bool has_one_base)
{
    /* Copied, since the compiler must assume that each byte written could change the layout. */
    int distance_bits = layout->distance_bits & 63;
    int distance_shift = layout->distance_shift;
    uint64 first_base = layout->bases[0];
    int width = layout_width(layout);
    Size length = code_bytes(count, width);
    uint64 pending = 0;
    unsigned pending_bits = 0;

    enlargeStringInfo(out, length + sizeof(uint64));

    char *next = out->data + out->len;

    for (int row = 0; row < count && width > 0; row++)
    {
        uint64 number = numbers[row * stride];
        uint64 selector = has_one_base ? 0 : layout->selectors[group_of(number)];
        uint64 distance =
            (number - (has_one_base ? first_base : layout->bases[selector])) >> distance_shift;

        pending |= (selector << distance_bits | distance) << pending_bits;
        pending_bits += width;

        uint64 little_endian = pg_bswap64(pg_hton64(pending));

        memcpy(next, &little_endian, sizeof little_endian);
        next += pending_bits / 8;
        pending = pending_bits == 64 ? 0 : pending >> (pending_bits & ~7U);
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
        if (layout.base_count == 1)
            write_codes(out, &layout, rows + column, count, columns, true);
        else
            write_codes(out, &layout, rows + column, count, columns, false);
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

    if (count < 1 || count > BLOCK_MAX_ROWS)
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

static pg_attribute_always_inline void
unpack_rows(const PackedColumn *column, int start, int count, uint64 *restrict out, int stride)
{
    PackedColumn copy = *column;

    if (copy.width == 0)
    {
        for (int i = 0; i < count; i++)
            out[i * stride] = copy.bases[0];
    }
    else if (copy.selector_mask == 0)
    {
        /* The same loop as below, where the compiler knows that there is one base. */
        copy.selector_mask = 0;
        for (int i = 0; i < count; i++)
            out[i * stride] = column_get(&copy, start + i);
    }
    else
    {
        for (int i = 0; i < count; i++)
            out[i * stride] = column_get(&copy, start + i);
    }
}

void
column_unpack(const PackedColumn *column, int start, int count, uint64 *restrict out)
{
    unpack_rows(column, start, count, out, 1);
}

void
block_unpack(const PackedBlock *block, int columns, uint64 *rows)
{
    for (int column = 0; column < columns; column++)
        unpack_rows(&block->column[column], 0, block->count, rows + column, columns);
}

/* Where a column has one base, its distances are in the order of its numbers and quicker to get. */
static pg_attribute_always_inline uint64
sort_value(const PackedColumn *column, int row, bool by_distance)
{
    return by_distance ? column_code(column, row) & column->distance_mask : column_get(column, row);
}

/*
 * The first row of a span whose value is above limit, or else its end. Each round tests three rows,
 * which the processor does side by side, and has no branch on them, which it could not predict.
 */
static pg_attribute_always_inline int
first_above(const PackedColumn *column, RowSpan span, uint64 limit, bool by_distance)
{
    int row = span.start;
    int length = span.end - span.start;

    for (int step = length / 4; step > 0; step = length / 4)
    {
        row += step * ((sort_value(column, row + step - 1, by_distance) <= limit) +
                       (sort_value(column, row + 2 * step - 1, by_distance) <= limit) +
                       (sort_value(column, row + 3 * step - 1, by_distance) <= limit));
        length -= 3 * step;
    }

    int passed = 0;

    for (int i = 0; i < length; i++)
        passed += sort_value(column, row + i, by_distance) <= limit;
    return row + passed;
}

/* Most matches are a few rows long, so their end is looked for close by first. */
#define NEARBY_ROWS 16

static pg_attribute_always_inline RowSpan
narrow_by(const PackedColumn *column, RowSpan span, uint64 low, uint64 high, bool by_distance)
{
    if (low > 0)
        span.start = first_above(column, span, low - 1, by_distance);
    if (span.end - span.start > NEARBY_ROWS &&
        sort_value(column, span.start + NEARBY_ROWS, by_distance) > high)
        span.end = span.start + NEARBY_ROWS;
    span.end = first_above(column, span, high, by_distance);
    return span;
}

static inline RowSpan
narrow(const PackedColumn *column, RowSpan span, uint64 low, uint64 high)
{
    uint64 base = column->bases[0];
    int shift = column->distance_shift;

    if (low == 0 && high == PG_UINT64_MAX)
        return span;
    if (column->selector_mask != 0)
        return narrow_by(column, span, low, high, false);
    if (high < base)
        return (RowSpan){span.start, span.start};
    if (column->width == 0)
        return low <= base ? span : (RowSpan){span.end, span.end};
    return narrow_by(column, span, low <= base ? 0 : ((low - base - 1) >> shift) + 1,
                     (high - base) >> shift, true);
}

RowSpan
block_find(const PackedBlock *block, const Key *low, const Key *high, int bound)
{
    RowSpan span = {0, block->count};

    for (int i = 0; i <= Min(bound, FACT_COLUMNS - 1) && span.start < span.end; i++)
        span = narrow(&block->column[i], span, low->part[i], high->part[i]);
    return span;
}
