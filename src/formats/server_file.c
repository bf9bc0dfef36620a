/* server_file.c: reads a server file. zlib's gzread would take a damaged member for the end. */
#include "graticule.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "access/xact.h"
#include "catalog/pg_authid.h"
#include "libpq/be-fsstubs.h"
#include "libpq/libpq-fs.h"
#include "storage/fd.h"
#include "utils/acl.h"
#include "utils/fmgrprotos.h"
#include "utils/snapmgr.h"

#include "formats/server_file.h"

#define BUFFER_SIZE (64 * 1024)
#define GZIP_WINDOW_BITS (MAX_WBITS + 16) /* zlib's way to ask for gzip's header and checksum */

struct ServerFile
{
    const char *path;
    int descriptor; /* -1 once closed */
    bool is_large_object;
    int64 size, offset;
    MemoryContextCallback cleanup;
    bool is_gzip;
    bool is_in_member;
    z_stream stream; /* a plain file uses only the pointers and counts */
    Bytef buffer[BUFFER_SIZE];
};

void
fail_to_open(const char *path, const char *purpose)
{
    /* The server would choose XX000 for the rarer causes, such as a name that is too long. */
    int code = errno == EACCES ? ERRCODE_INSUFFICIENT_PRIVILEGE : ERRCODE_UNDEFINED_FILE;

    fail(code, "could not open file \"%s\" for %s: %m", path, purpose);
}

static void
close_descriptor(void *argument)
{
    ServerFile *file = argument;

    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

static void *
zlib_allocate(void *context, uInt count, uInt size)
{
    return MemoryContextAlloc(context, (Size) count * size);
}

static void
zlib_free(void *context, void *pointer)
{
    pfree(pointer);
}

/* Refills the buffer if it is used up. False at the end of the file. */
static bool
has_stored_bytes(ServerFile *file)
{
    CHECK_FOR_INTERRUPTS();
    if (file->stream.avail_in > 0)
        return true;

    ssize_t count = file->is_large_object
                        ? lo_read(file->descriptor, (char *) file->buffer, sizeof file->buffer)
                        : read(file->descriptor, file->buffer, sizeof file->buffer);

    if (count < 0)
        fail(ERRCODE_IO_ERROR, "could not read file \"%s\": %m", file->path);
    file->stream.next_in = file->buffer;
    file->stream.avail_in = (uInt) count;
    file->offset += count;
    return count > 0;
}

static void
require_read_privilege(void)
{
    if (!has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES))
        ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                        errmsg("permission denied to read a server file"),
                        errdetail("Only roles with privileges of the \"pg_read_server_files\" "
                                  "role may read files."),
                        errhint("Anyone can send the file's contents to graph_load.")));
}

static void
start_reading(ServerFile *file)
{
    file->stream =
        (z_stream){.zalloc = zlib_allocate, .zfree = zlib_free, .opaque = CurrentMemoryContext};
    file->is_gzip = has_stored_bytes(file) && memcmp(file->buffer, "\x1F\x8B", 2) == 0;
    if (file->is_gzip && inflateInit2(&file->stream, GZIP_WINDOW_BITS) != Z_OK)
        fail(ERRCODE_OUT_OF_MEMORY, "could not start zlib");
}

ServerFile *
server_file_open(const char *path)
{
    require_read_privilege();

    ServerFile *file = palloc0(sizeof(ServerFile));
    struct stat status;

    file->path = pstrdup(path);
    file->cleanup = (MemoryContextCallback){.func = close_descriptor, .arg = file};

    /* Opening or reading a pipe could block where no cancel reaches. */
    file->descriptor = BasicOpenFile(path, O_RDONLY | O_NONBLOCK);
    if (file->descriptor < 0)
        fail_to_open(path, "reading");
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &file->cleanup);
    if (fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        fail(ERRCODE_WRONG_OBJECT_TYPE, "\"%s\" is not a regular file", path);
    file->size = status.st_size;
    start_reading(file);
    return file;
}

static int64
seek_large_object(Datum descriptor, int whence)
{
    return DatumGetInt64(
        DirectFunctionCall3(be_lo_lseek64, descriptor, Int64GetDatum(0), Int32GetDatum(whence)));
}

ServerFile *
server_file_open_large_object(Oid object)
{
    ServerFile *file = palloc0(sizeof(ServerFile));

    /* The statement that loads it may also have made it. */
    CommandCounterIncrement();
    PushCopiedSnapshot(GetActiveSnapshot());
    UpdateActiveSnapshotCommandId();

    Datum descriptor =
        DirectFunctionCall2(be_lo_open, ObjectIdGetDatum(object), Int32GetDatum(INV_READ));

    PopActiveSnapshot();
    file->path = psprintf("large object %u", object);
    file->is_large_object = true;
    file->descriptor = DatumGetInt32(descriptor);
    file->size = seek_large_object(descriptor, SEEK_END);
    seek_large_object(descriptor, SEEK_SET);
    start_reading(file);
    return file;
}

void
server_file_close(ServerFile *file)
{
    if (file->is_large_object)
        DirectFunctionCall1(be_lo_close, Int32GetDatum(file->descriptor));
    else
        close_descriptor(file);
}

int64
server_file_size(const ServerFile *file)
{
    return file->size;
}

int64
server_file_offset(const ServerFile *file)
{
    return file->offset - file->stream.avail_in;
}

static void
fail_as_damaged(const ServerFile *file)
{
    fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "compressed file \"%s\" is damaged near byte %lld",
         file->path, (long long) server_file_offset(file));
}

/* Tapes and block devices round a file up with zeros. */
static void
skip_padding(ServerFile *file)
{
    for (; has_stored_bytes(file); file->stream.avail_in--)
        if (*file->stream.next_in++ != 0)
            fail_as_damaged(file);
}

static void
inflate_some(ServerFile *file)
{
    if (!file->is_in_member && *file->stream.next_in == 0)
    {
        skip_padding(file);
        return;
    }

    int result = inflate(&file->stream, Z_NO_FLUSH);

    if (result != Z_OK && result != Z_STREAM_END)
        fail_as_damaged(file);
    file->is_in_member = result == Z_OK;
    if (result == Z_STREAM_END)
        inflateReset(&file->stream);
}

static void
copy_some(z_stream *stream)
{
    uInt count = Min(stream->avail_in, stream->avail_out);

    memcpy(stream->next_out, stream->next_in, count);
    stream->next_in += count;
    stream->avail_in -= count;
    stream->next_out += count;
    stream->avail_out -= count;
}

size_t
server_file_read(ServerFile *file, char *into, size_t wanted)
{
    file->stream.next_out = (Bytef *) into;
    file->stream.avail_out = (uInt) wanted;
    while (file->stream.avail_out > 0 && has_stored_bytes(file))
        if (file->is_gzip)
            inflate_some(file);
        else
            copy_some(&file->stream);
    if (file->stream.avail_out > 0 && file->is_in_member)
        fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "compressed file \"%s\" is cut short",
             file->path);
    return wanted - file->stream.avail_out;
}
