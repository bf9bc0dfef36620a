/* input.c: feeds readers from memory or a server file, and knows where in the input they are. */
#include "graticule.h"

#include "catalog/namespace.h"
#include "mb/pg_wchar.h"
#include "utils/timestamp.h"

#include "formats/input.h"
#include "formats/server_file.h"

#define CHUNK_SIZE ((size_t) 64 * 1024)
#define PROGRESS_INTERVAL_MS 5000

typedef struct InputState
{
    Input input;

    const char *bytes; /* what is still to be read from memory */
    ServerFile *file;
    int64 total_size;
    int64 delivered;

    char *buffer;
    size_t capacity;
    char held[MAX_MULTIBYTE_CHAR_LEN]; /* the start of a character that a chunk cut in two */
    size_t held_length;
    int encoding;
    Oid conversion; /* from there to UTF-8, unless invalid */

    TextPosition start; /* of the buffer's first byte */
    size_t mark;        /* the offset last asked about, and its position */
    TextPosition marked;
    TimestampTz reported;
} InputState;

static InputState *
state_create(void)
{
    InputState *state = palloc0(sizeof(InputState));

    state->capacity = 1;
    state->buffer = palloc0(state->capacity);
    state->input.next = state->input.end = state->buffer;
    state->input.format = "input";
    state->start = state->marked = (TextPosition){1, 1};
    return state;
}

Input *
input_open_bytes(const char *bytes, size_t length, bool is_text)
{
    InputState *state = state_create();

    state->bytes = bytes;
    state->total_size = (int64) length;
    state->input.is_text = is_text;
    return &state->input;
}

static Input *
input_from_file(ServerFile *file)
{
    InputState *state = state_create();

    state->file = file;
    state->total_size = server_file_size(file);
    return &state->input;
}

Input *
input_open_file(const char *path)
{
    return input_from_file(server_file_open(path));
}

Input *
input_open_large_object(Oid object)
{
    return input_from_file(server_file_open_large_object(object));
}

void
input_set_encoding(Input *input, int encoding)
{
    InputState *state = (InputState *) input;

    if (encoding != PG_UTF8)
    {
        if (input->is_text)
            ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                            errmsg("the option \"encoding\" does not apply to text"),
                            errhint("Text is decoded already. Pass the file's bytes as bytea.")));
        state->encoding = encoding;
        state->conversion = FindDefaultConversionProc(encoding, PG_UTF8);
        if (!OidIsValid(state->conversion))
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "the server cannot convert %s to UTF-8",
                 pg_encoding_to_char(encoding));
    }
    input->is_text = true;
}

void
input_close(Input *input)
{
    InputState *state = (InputState *) input;

    if (state->file != NULL)
        server_file_close(state->file);
}

/* Reads fewer bytes than wanted only at the end of input. */
static size_t
read_bytes(InputState *state, char *into, size_t wanted)
{
    if (state->file != NULL)
        return server_file_read(state->file, into, wanted);

    size_t count = Min(wanted, (size_t) (state->total_size - state->delivered));

    memcpy(into, state->bytes + state->delivered, count);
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
report_progress(InputState *state)
{
    if (!progress_is_due(&state->reported))
        return;

    int64 done = state->file != NULL ? server_file_offset(state->file) : state->delivered;
    ereport(NOTICE, (errmsg("loading %s: %.0f%% of %.1f MB read", state->input.format,
                            100.0 * done / Max(state->total_size, 1), state->total_size / 1e6),
                     errhidecontext(true)));
}

TextPosition
input_position(Input *input, const char *at)
{
    InputState *state = (InputState *) input;
    size_t offset = at - state->buffer;

    if (offset < state->mark)
    {
        state->mark = 0;
        state->marked = state->start;
    }
    state->marked = position_advance(state->marked, state->buffer + state->mark, at);
    state->mark = offset;
    return state->marked;
}

void
input_raise(const Input *input, TextPosition position, const char *cause)
{
    fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "invalid %s at line %lld, column %lld: %s",
         input->format, (long long) position.line, (long long) position.column, cause);
}

/* Returns how many bytes are valid, and holds back an unfinished character unless they are last. */
static size_t
check_encoding(InputState *state, const char *bytes, size_t length, bool last)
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
    if (last || length - valid >= sizeof(state->held))
        input_fail(&state->input, bytes + valid,
                   "byte 0x%02X is not valid here in UTF-8; " ENCODING_ADVICE,
                   (unsigned char) bytes[valid]);
    state->held_length = length - valid;
    memcpy(state->held, bytes + valid, state->held_length);
    return valid;
}

/* The same for another encoding. The bytes become UTF-8 in place, and the result counts those. */
static size_t
convert_encoding(InputState *state, char *bytes, size_t length, bool last)
{
    unsigned char *source = memcpy(palloc(length), bytes, length);
    size_t done = pg_do_encoding_conversion_buf(state->conversion, state->encoding, PG_UTF8, source,
                                                (int) length, (unsigned char *) bytes,
                                                (int) length * MAX_CONVERSION_GROWTH + 1, true);
    size_t converted = strlen(bytes);

    if (done < length && (last || length - done >= sizeof(state->held)))
        input_fail(&state->input, bytes + converted,
                   "byte 0x%02X is not valid here in %s; check the option \"encoding\"",
                   source[done], pg_encoding_to_char(state->encoding));
    state->held_length = length - done;
    memcpy(state->held, source + done, state->held_length);
    pfree(source);
    return converted;
}

/* Moves the unconsumed bytes to the front of a buffer with room for wanted more. */
static void
slide_window(InputState *state, size_t kept, size_t wanted)
{
    Input *input = &state->input;
    size_t growth = OidIsValid(state->conversion) ? MAX_CONVERSION_GROWTH : 1;
    size_t needed = kept + (sizeof(state->held) + wanted) * growth + 1;

    state->start = input_position(input, input->next);
    state->mark = 0;
    if (kept > INPUT_WINDOW_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "%s at line %lld has a record or token longer than the limit of %zu MB", input->format,
             (long long) state->start.line, INPUT_WINDOW_LIMIT >> 20);
    memmove(state->buffer, input->next, kept);
    if (needed > state->capacity)
    {
        state->buffer = repalloc(state->buffer, needed);
        state->capacity = needed;
    }
    input->next = state->buffer;
}

bool
input_fill(Input *input)
{
    InputState *state = (InputState *) input;
    size_t kept = input->end - input->next;
    size_t wanted = Max(CHUNK_SIZE, Min(kept, INPUT_WINDOW_LIMIT - kept));
    bool first = state->delivered == 0;

    CHECK_FOR_INTERRUPTS();
    report_progress(state);
    slide_window(state, kept, wanted);

    char *fresh = state->buffer + kept;
    memcpy(fresh, state->held, state->held_length);

    size_t count = read_bytes(state, fresh + state->held_length, wanted);
    size_t length = state->held_length + count;
    state->delivered += (int64) count;
    state->held_length = 0;
    if (OidIsValid(state->conversion))
        length = convert_encoding(state, fresh, length, count < wanted);
    else if (!input->unchecked)
    {
        if (first && length >= 3 && memcmp(fresh, "\xEF\xBB\xBF", 3) == 0)
        {
            length -= 3;
            memmove(fresh, fresh + 3, length);
        }
        length = check_encoding(state, fresh, length, count < wanted);
    }
    fresh[length] = '\0';
    input->end = fresh + length;
    return length > 0;
}

bool
input_read_line(Input *input, const char **line, size_t *length)
{
    const char *newline;

    while ((newline = memchr(input->next, '\n', input->end - input->next)) == NULL)
        if (!input_fill(input))
            break;
    if (input->next == input->end)
        return false;

    *line = input->next;
    *length = (newline != NULL ? newline : input->end) - input->next;
    input->next += *length + (newline != NULL);
    if (*length > 0 && (*line)[*length - 1] == '\r')
        --*length;
    return true;
}
