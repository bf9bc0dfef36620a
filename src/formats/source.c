/* source.c: feeds readers from memory or a server file, and knows where in the input they are. */
#include "graticule.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "catalog/pg_authid.h"
#include "mb/pg_wchar.h"
#include "storage/fd.h"
#include "utils/acl.h"
#include "utils/timestamp.h"

#include "formats/source.h"

#define CHUNK_SIZE ((size_t) 64 * 1024)
#define PROGRESS_INTERVAL_MS 5000

typedef struct Stream
{
    Source source;

    const char *bytes; /* what is still to be read from memory */
    gzFile file;
    const char *path;
    int64 total_size;
    int64 delivered;
    MemoryContextCallback cleanup;

    char *buffer;
    size_t capacity;
    char held[MAX_MULTIBYTE_CHAR_LEN]; /* the start of a character that a chunk cut in two */
    size_t held_length;

    SourcePosition start; /* of the buffer's first byte */
    size_t mark;          /* the offset last asked about, and its position */
    SourcePosition marked;
    TimestampTz reported;
} Stream;

static Stream *
stream_create(void)
{
    Stream *stream = palloc0(sizeof(Stream));

    stream->capacity = 1;
    stream->buffer = palloc0(stream->capacity);
    stream->source.next = stream->source.end = stream->buffer;
    stream->source.format = "input";
    stream->start = stream->marked = (SourcePosition){1, 1};
    return stream;
}

Source *
source_open_bytes(const char *bytes, size_t length, bool is_text)
{
    Stream *stream = stream_create();

    stream->bytes = bytes;
    stream->total_size = (int64) length;
    stream->source.is_text = is_text;
    return &stream->source;
}

static void
close_file(void *argument)
{
    Stream *stream = argument;

    if (stream->file != NULL)
        gzclose_r(stream->file);
    stream->file = NULL;
}

void
fail_to_open(const char *path, const char *purpose)
{
    /* The server would choose XX000 for the rarer causes, such as a name that is too long. */
    int code = errno == EACCES ? ERRCODE_INSUFFICIENT_PRIVILEGE : ERRCODE_UNDEFINED_FILE;

    fail(code, "could not open file \"%s\" for %s: %m", path, purpose);
}

Source *
source_open_file(const char *path)
{
    if (!has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES))
        ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                        errmsg("permission denied to read a server file"),
                        errdetail("Only roles with privileges of the \"pg_read_server_files\" "
                                  "role may read files."),
                        errhint("Anyone can send the file's contents to graph_load.")));

    Stream *stream = stream_create();
    stream->path = pstrdup(path);
    stream->cleanup = (MemoryContextCallback){.func = close_file, .arg = stream};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &stream->cleanup);

    /* Opening or reading a pipe could block where no cancel reaches. */
    int descriptor = BasicOpenFile(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        fail_to_open(path, "reading");

    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    {
        close(descriptor);
        fail(ERRCODE_WRONG_OBJECT_TYPE, "\"%s\" is not a regular file", path);
    }
    stream->total_size = status.st_size;
    stream->file = gzdopen(descriptor, "rb");
    if (stream->file == NULL)
    {
        close(descriptor);
        fail(ERRCODE_OUT_OF_MEMORY, "out of memory");
    }
    return &stream->source;
}

void
source_close(Source *source)
{
    close_file(source);
}

/* Reads fewer bytes than wanted only at the end of input. */
static size_t
read_bytes(Stream *stream, char *into, size_t wanted)
{
    if (stream->path == NULL)
    {
        size_t count = Min(wanted, (size_t) (stream->total_size - stream->delivered));

        memcpy(into, stream->bytes + stream->delivered, count);
        return count;
    }

    int count = gzread(stream->file, into, wanted);
    int problem;

    gzerror(stream->file, &problem);
    if (problem == Z_ERRNO)
        fail(ERRCODE_IO_ERROR, "could not read file \"%s\": %m", stream->path);
    if (count < 0 || problem != Z_OK)
        fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "compressed file \"%s\" is %s", stream->path,
             problem == Z_BUF_ERROR ? "cut short" : "damaged");
    return count;
}

bool
progress_is_due(TimestampTz *reported)
{
    TimestampTz now = GetCurrentTimestamp();

    if (*reported != 0 && !TimestampDifferenceExceeds(*reported, now, PROGRESS_INTERVAL_MS))
        return false;

    bool started = *reported != 0;
    *reported = now;
    return started;
}

static void
report_progress(Stream *stream)
{
    if (!progress_is_due(&stream->reported))
        return;

    int64 done = stream->file != NULL ? gzoffset(stream->file) : stream->delivered;
    ereport(NOTICE, (errmsg("loading %s: %.0f%% of %.1f MB read", stream->source.format,
                            100.0 * done / Max(stream->total_size, 1), stream->total_size / 1e6),
                     errhidecontext(true)));
}

SourcePosition
source_position(Source *source, const char *at)
{
    Stream *stream = (Stream *) source;
    size_t offset = at - stream->buffer;

    if (offset < stream->mark)
    {
        stream->mark = 0;
        stream->marked = stream->start;
    }
    stream->marked = position_advance(stream->marked, stream->buffer + stream->mark, at);
    stream->mark = offset;
    return stream->marked;
}

void
source_raise(const Source *source, SourcePosition position, const char *cause)
{
    fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "invalid %s at line %lld, column %lld: %s",
         source->format, (long long) position.line, (long long) position.column, cause);
}

/* Returns how many bytes are valid, and holds back an unfinished character unless they are last. */
static size_t
check_encoding(Stream *stream, const char *bytes, size_t length, bool last)
{
    size_t valid = 0;

    for (;;)
    {
        valid += pg_encoding_verifymbstr(PG_UTF8, bytes + valid, (int) (length - valid));
        if (valid == length)
            return length;
        if (bytes[valid] != '\0')
            break;
        valid++;
    }
    if (last || length - valid >= sizeof(stream->held))
        source_fail(&stream->source, bytes + valid,
                    "byte 0x%02X is not valid here in UTF-8; save the file as UTF-8",
                    (unsigned char) bytes[valid]);
    stream->held_length = length - valid;
    memcpy(stream->held, bytes + valid, stream->held_length);
    return valid;
}

/* Moves the unconsumed bytes to the front of a buffer with room for wanted more. */
static void
slide_window(Stream *stream, size_t kept, size_t wanted)
{
    Source *source = &stream->source;
    size_t needed = kept + sizeof(stream->held) + wanted + 1;

    stream->start = source_position(source, source->next);
    stream->mark = 0;
    if (kept > SOURCE_WINDOW_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "%s at line %lld has a record or token longer than the limit of %zu MB",
             source->format, (long long) stream->start.line, SOURCE_WINDOW_LIMIT >> 20);
    memmove(stream->buffer, source->next, kept);
    if (needed > stream->capacity)
    {
        stream->buffer = repalloc(stream->buffer, needed);
        stream->capacity = needed;
    }
    source->next = stream->buffer;
}

bool
source_fill(Source *source)
{
    Stream *stream = (Stream *) source;
    size_t kept = source->end - source->next;
    size_t wanted = Max(CHUNK_SIZE, Min(kept, SOURCE_WINDOW_LIMIT - kept));
    bool first = stream->delivered == 0;

    CHECK_FOR_INTERRUPTS();
    report_progress(stream);
    slide_window(stream, kept, wanted);

    char *fresh = stream->buffer + kept;
    memcpy(fresh, stream->held, stream->held_length);

    size_t count = read_bytes(stream, fresh + stream->held_length, wanted);
    size_t length = stream->held_length + count;
    stream->delivered += (int64) count;
    stream->held_length = 0;
    if (!source->unchecked)
    {
        if (first && length >= 3 && memcmp(fresh, "\xEF\xBB\xBF", 3) == 0)
        {
            length -= 3;
            memmove(fresh, fresh + 3, length);
        }
        length = check_encoding(stream, fresh, length, count < wanted);
    }
    fresh[length] = '\0';
    source->end = fresh + length;
    return length > 0;
}

bool
source_read_line(Source *source, const char **line, size_t *length)
{
    const char *newline;

    while ((newline = memchr(source->next, '\n', source->end - source->next)) == NULL)
        if (!source_fill(source))
            break;
    if (source->next == source->end)
        return false;

    *line = source->next;
    *length = (newline != NULL ? newline : source->end) - source->next;
    source->next += *length + (newline != NULL);
    if (*length > 0 && (*line)[*length - 1] == '\r')
        --*length;
    return true;
}
