/* bytes.h: reads stored bytes without trusting them. libpq/pqformat.h writes them, big-endian. */
#ifndef STORE_BYTES_H
#define STORE_BYTES_H

/* Raises XX001. */
#define fail_damaged(...)                                                                          \
    fail(ERRCODE_DATA_CORRUPTED, "graph data is damaged: %s", psprintf(__VA_ARGS__))

typedef struct ByteReader
{
    const char *next;
    const char *end;
} ByteReader;

static inline const char *
bytes_take(ByteReader *reader, uint64 length)
{
    const char *start = reader->next;

    if (unlikely(length > (uint64) (reader->end - start)))
        fail_damaged("a row ends too soon");
    reader->next += length;
    return start;
}

static inline uint64
bytes_number(ByteReader *reader, int length)
{
    const uint8 *bytes = (const uint8 *) bytes_take(reader, length);
    uint64 number = 0;

    for (int i = 0; i < length; i++)
        number = number << 8 | bytes[i];
    return number;
}

#endif
