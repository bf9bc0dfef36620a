/* copy_file.c: writes each copy's structs and then its arrays, and points a worker's into a map. */
#include "graticule.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "commands/tablespace.h"
#include "utils/guc.h"
#include "utils/wait_event.h"

#include "engine/parallel/copy_file.h"
#include "engine/source/lazy_copy.h"

#define BYTES_PER_WRITE (16 * 1024 * 1024)
#define COPY_ARRAYS (5 + ADJACENCY_COLUMNS)

typedef struct Heading
{
    FactCopy copy;
    Adjacency adjacency;
} Heading;

typedef struct Extent
{
    const void *start; /* NULL for an array that the copy lacks */
    Size bytes;
} Extent;

/* In the order in which map_copy takes them. */
static void
list_arrays(const Heading *heading, Extent arrays[COPY_ARRAYS])
{
    const Adjacency *adjacency = &heading->adjacency;
    const RowSet *keys = &adjacency->keys;
    Size numbers = adjacency->span > 0 ? adjacency->span : (Size) keys->count;

    *arrays++ = (Extent){adjacency->starts, (numbers + 1) * sizeof(uint32)};
    *arrays++ = (Extent){keys->rows, keys->count * sizeof(TermId)};
    *arrays++ = (Extent){keys->index.slots, keys->index.size * sizeof(HashSlot)};
    *arrays++ = (Extent){heading->copy.bitmap, (adjacency->span / 64 + 1) * sizeof(uint64)};
    *arrays++ = (Extent){heading->copy.only_ends, (adjacency->span + 1) * sizeof(TermId)};
    for (int i = 0; i < ADJACENCY_COLUMNS; i++)
        *arrays++ = (Extent){adjacency->columns[i], adjacency->count * sizeof(TermId)};
}

static Heading
heading_of(const FactCopy *copy)
{
    return (Heading){*copy, *copy->adjacency};
}

static Size
extent_size(Extent extent)
{
    return extent.start != NULL ? MAXALIGN(extent.bytes) : 0;
}

Size
copy_file_size(const Engine *engine)
{
    Extent arrays[COPY_ARRAYS];
    Size size = 0;

    for (int i = 0; i < list_length(engine->copies); i++)
    {
        Heading heading = heading_of(list_nth(engine->copies, i));

        list_arrays(&heading, arrays);
        size += MAXALIGN(sizeof(Heading));
        for (int j = 0; j < COPY_ARRAYS; j++)
            size += extent_size(arrays[j]);
    }
    return size;
}

static bool
write_extent(File file, off_t *offset, Extent extent)
{
    for (Size done = 0; extent.start != NULL && done < extent.bytes; done += BYTES_PER_WRITE)
    {
        int count = (int) Min(extent.bytes - done, BYTES_PER_WRITE);

        CHECK_FOR_INTERRUPTS();
        if (FileWrite(file, (char *) extent.start + done, count, *offset + (off_t) done,
                      PG_WAIT_EXTENSION) != count)
            return false;
    }
    *offset += (off_t) extent_size(extent);
    return true;
}

static bool
write_copy(File file, off_t *offset, const FactCopy *copy)
{
    Heading heading = heading_of(copy);
    Extent extents[1 + COPY_ARRAYS] = {{&heading, sizeof heading}};

    list_arrays(&heading, extents + 1);
    for (size_t i = 0; i < lengthof(extents); i++)
        if (!write_extent(file, offset, extents[i]))
            return false;
    return true;
}

File
copy_file_write(const Engine *engine)
{
    /* Past that limit a write is an error, and the query can do without this file. */
    if (engine->copies == NIL || temp_file_limit >= 0)
        return -1;
    PrepareTempTablespaces();

    File file = OpenTemporaryFile(false);
    off_t offset = 0;

    for (int i = 0; i < list_length(engine->copies); i++)
    {
        const FactCopy *copy = list_nth(engine->copies, i);

        if (!copy->has_local_ids && !write_copy(file, &offset, copy))
        {
            FileClose(file);
            return -1;
        }
    }
    return file;
}

/* The heading's pointers are the leader's, and only tell which arrays there are. */
static FactCopy *
map_copy(char **next)
{
    Heading *heading = memcpy(palloc(sizeof(Heading)), *next, sizeof(Heading));
    Adjacency *adjacency = &heading->adjacency;
    Extent arrays[COPY_ARRAYS];
    void *starts[COPY_ARRAYS];
    void **start = starts;

    list_arrays(heading, arrays);
    *next += MAXALIGN(sizeof(Heading));
    for (int i = 0; i < COPY_ARRAYS; i++)
    {
        starts[i] = arrays[i].start != NULL ? *next : NULL;
        *next += extent_size(arrays[i]);
    }
    adjacency->starts = *start++;
    adjacency->keys.rows = *start++;
    adjacency->keys.index.slots = *start++;
    heading->copy.bitmap = *start++;
    heading->copy.only_ends = *start++;
    for (int i = 0; i < ADJACENCY_COLUMNS; i++)
        adjacency->columns[i] = *start++;
    heading->copy.adjacency = adjacency;
    heading->copy.is_indexed = true;
    heading->copy.memory = adjacency->keys.context = NULL;
    return &heading->copy;
}

void
copy_file_map(Engine *engine, const char *path)
{
    int descriptor = OpenTransientFile(path, O_RDONLY | PG_BINARY);
    off_t size = descriptor >= 0 ? lseek(descriptor, 0, SEEK_END) : -1;
    char *map = size > 0 ? mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0) : MAP_FAILED;

    if (size != 0 && map == MAP_FAILED)
        ereport(ERROR, errcode_for_file_access(), errmsg("could not map file \"%s\": %m", path));
    CloseTransientFile(descriptor);
    for (char *next = map; size > 0 && next < map + size;)
        engine->copies = lappend(engine->copies, map_copy(&next));
}
