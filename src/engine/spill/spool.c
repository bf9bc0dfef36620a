/* spool.c: writes and reads the pages of a temporary file. */
#include "graticule.h"

#include "commands/tablespace.h"
#include "storage/fd.h"
#include "utils/wait_event.h"

#include "engine/spill/spool.h"

#define PAGE_BYTES 4096

struct Spool
{
    Engine *engine;
    File file; /* 0 while all rows fit in the page */
    int width;
    int page_rows;
    int64 count;
    int64 first; /* the number of the page's first row */
    bool is_dirty;
    TermId page[FLEXIBLE_ARRAY_MEMBER];
};

Spool *
spool_create(Engine *engine, int width)
{
    int page_rows = Max(PAGE_BYTES / (width * sizeof(TermId)), 1);
    Spool *spool = MemoryContextAlloc(engine->context,
                                      offsetof(Spool, page) + sizeof(TermId) * page_rows * width);

    *spool = (Spool){.engine = engine, .width = width, .page_rows = page_rows, .is_dirty = true};
    return spool;
}

void
spool_free(Spool *spool)
{
    if (spool->file != 0)
    {
        spool->engine->files = list_delete_int(spool->engine->files, spool->file);
        FileClose(spool->file);
    }
    pfree(spool);
}

static int
page_bytes(const Spool *spool)
{
    return Min(spool->count - spool->first, spool->page_rows) * spool->width * sizeof(TermId);
}

static off_t
page_offset(const Spool *spool)
{
    return spool->first * spool->width * sizeof(TermId);
}

static void
write_page(Spool *spool)
{
    if (spool->file == 0)
    {
        MemoryContext caller = MemoryContextSwitchTo(spool->engine->context);

        PrepareTempTablespaces();
        spool->file = OpenTemporaryFile(false);
        spool->engine->files = lappend_int(spool->engine->files, spool->file);
        MemoryContextSwitchTo(caller);
    }
    if (FileWrite(spool->file, (char *) spool->page, page_bytes(spool), page_offset(spool),
                  WAIT_EVENT_BUFFILE_WRITE) != page_bytes(spool))
        ereport(ERROR, (errcode_for_file_access(),
                        errmsg("could not write to file \"%s\": %m", FilePathName(spool->file))));
}

TermId *
spool_append(Spool *spool)
{
    if (spool->count - spool->first == spool->page_rows)
    {
        write_page(spool);
        spool->first = spool->count;
    }
    return spool->page + (spool->count++ - spool->first) * spool->width;
}

int64
spool_count(const Spool *spool)
{
    return spool->count;
}

int
spool_page_rows(const Spool *spool)
{
    return spool->page_rows;
}

const TermId *
spool_row(Spool *spool, int64 number)
{
    if ((uint64) (number - spool->first) >= (uint64) spool->page_rows)
    {
        if (spool->is_dirty)
            write_page(spool);
        spool->is_dirty = false;
        spool->first = number - number % spool->page_rows;
        if (FileRead(spool->file, (char *) spool->page, page_bytes(spool), page_offset(spool),
                     WAIT_EVENT_BUFFILE_READ) != page_bytes(spool))
            ereport(ERROR, (errcode_for_file_access(),
                            errmsg("could not read file \"%s\": %m", FilePathName(spool->file))));
    }
    return spool->page + (number - spool->first) * spool->width;
}
