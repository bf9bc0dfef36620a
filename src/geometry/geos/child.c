/*
 * child.c: runs a call in a child process, and waits for it as the server waits for anything.
 *
 * The child is a copy of the backend that computes, writes one message to a pipe and exits. It
 * writes to no shared memory and runs none of the server's signal handlers or exit hooks.
 */
#include "graticule.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "lib/stringinfo.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "tcop/tcopprot.h"
#include "utils/wait_event.h"

#include "base/settings.h"
#include "geometry/geos/bridge.h"
#include "geometry/geos/child.h"

#define READ_SIZE 65536

/* The child's exit status, which says what its message is. A FATAL error would exit with 1. */
enum
{
    SENT_RESULT = 10,
    SENT_FAILURE,
    SENT_ERROR,
    SENT_NOTHING,
    RAN_OUT_OF_MEMORY
};

typedef struct SentError
{
    int sqlstate;
    char message[1024];
    char hint[256];
} SentError;

typedef struct Child
{
    pid_t pid;
    int pipe;
    int status;
} Child;

static void __attribute__((noreturn))
send_and_exit(int pipe, const char *bytes, size_t size, int status)
{
    for (ssize_t written; size > 0; bytes += written, size -= written)
        if ((written = write(pipe, bytes, size)) < 0)
            _exit(SENT_NOTHING);
    _exit(status);
}

static void __attribute__((noreturn)) send_error(int pipe)
{
    if (geterrcode() == ERRCODE_OUT_OF_MEMORY)
        _exit(RAN_OUT_OF_MEMORY);

    const ErrorData *error = CopyErrorData();
    SentError sent = {error->sqlerrcode};

    strlcpy(sent.message, error->message, sizeof sent.message);
    strlcpy(sent.hint, error->hint != NULL ? error->hint : "", sizeof sent.hint);
    send_and_exit(pipe, (const char *) &sent, sizeof sent, SENT_ERROR);
}

/* Zero where the system does not tell. */
static rlim_t
address_space_in_use(void)
{
    char pages[64] = "";
    int file = open("/proc/self/statm", O_RDONLY);

    if (file < 0 || read(file, pages, sizeof pages - 1) <= 0)
        return 0;
    return strtoull(pages, NULL, 10) * sysconf(_SC_PAGESIZE);
}

/* GEOS has no allocator to replace, so the kernel keeps count. */
static void
limit_memory(void)
{
    rlim_t in_use = address_space_in_use();
    struct rlimit limit;

    if (in_use == 0 || getrlimit(RLIMIT_AS, &limit) != 0)
        return;
    limit.rlim_cur = Min(limit.rlim_cur, in_use + (rlim_t) setting_memory_limit * 1024);
    setrlimit(RLIMIT_AS, &limit);
}

static void
leave_server(pid_t backend)
{
#ifdef __linux__
    /* A server cannot restart after a crash while any process has its old shared memory. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() != backend)
        _exit(SENT_NOTHING);
    on_exit_reset();
    whereToSendOutput = DestNone;
    error_context_stack = NULL;
    InterruptPending = false;
}

static void __attribute__((noreturn)) work_as_child(ChildCall call, const void *argument, int pipe)
{
    MemoryContext context = CurrentMemoryContext;

    PG_TRY();
    {
        limit_memory();

        const char *result = call(argument);

        if (result != NULL)
            send_and_exit(pipe, result, VARSIZE(result), SENT_RESULT);
        send_and_exit(pipe, geos_last_error(), strlen(geos_last_error()), SENT_FAILURE);
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(context);
        send_error(pipe);
    }
    PG_END_TRY();
    pg_unreachable();
}

/* Signals stay blocked in the child. */
static Child
start_child(ChildCall call, const void *argument)
{
    sigset_t all, before;
    int ends[2];

    if (pipe(ends) != 0)
        fail(ERRCODE_INSUFFICIENT_RESOURCES, "could not create a pipe for GEOS: %m");
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    pid_t pid = fork();
    int reason = errno;

    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0)
    {
        leave_server(MyProcPid);
        work_as_child(call, argument, ends[1]);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (pid < 0)
    {
        close(ends[0]);
        errno = reason;
        fail(ERRCODE_INSUFFICIENT_RESOURCES, "could not start a process for GEOS: %m");
    }
    return (Child){pid, ends[0]};
}

static void
wait_for_exit(Child *child)
{
    close(child->pipe);
    while (waitpid(child->pid, &child->status, 0) < 0 && errno == EINTR)
        continue;
}

static void
kill_child(int code, Datum argument)
{
    Child *child = (Child *) DatumGetPointer(argument);

    kill(child->pid, SIGKILL);
    wait_for_exit(child);
}

static void
read_to_end(int pipe, StringInfo message)
{
    for (;;)
    {
        int events =
            WaitLatchOrSocket(MyLatch, WL_LATCH_SET | WL_SOCKET_READABLE | WL_EXIT_ON_PM_DEATH,
                              pipe, -1, PG_WAIT_EXTENSION);

        ResetLatch(MyLatch);
        CHECK_FOR_INTERRUPTS();
        if (!(events & WL_SOCKET_READABLE))
            continue;
        enlargeStringInfo(message, READ_SIZE);

        ssize_t size = read(pipe, message->data + message->len, READ_SIZE);

        if (size < 0 && errno != EINTR)
            fail(ERRCODE_IO_ERROR, "could not read the result of GEOS: %m");
        message->len += (int) Max(size, 0);
        message->data[message->len] = '\0';
        if (size == 0)
            return;
    }
}

static bool
exited_with(const Child *child, int status)
{
    return WIFEXITED(child->status) && WEXITSTATUS(child->status) == status;
}

static void __attribute__((noreturn)) raise_what_ended(const Child *child, const SentError *error)
{
    if (exited_with(child, RAN_OUT_OF_MEMORY))
        ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY),
                errmsg("geometry function needs more memory than graticule.memory_limit (%d kB)",
                       setting_memory_limit),
                errhint("Simplify or subdivide the geometry, or raise graticule.memory_limit."));
    if (exited_with(child, SENT_ERROR))
        ereport(ERROR, errcode(error->sqlstate), errmsg("%s", error->message),
                error->hint[0] != '\0' ? errhint("%s", error->hint) : 0);
    geos_set_last_error(wait_result_to_str(child->status));
    geos_fail();
}

void *
call_in_child(ChildCall call, const void *argument)
{
    StringInfoData message;

    /* Otherwise each child would load it anew, and out of its own allowance of memory. */
    library_load(LIBRARY_GEOS);
    initStringInfo(&message);

    Child child = start_child(call, argument);

    PG_ENSURE_ERROR_CLEANUP(kill_child, PointerGetDatum(&child));
    read_to_end(child.pipe, &message);
    PG_END_ENSURE_ERROR_CLEANUP(kill_child, PointerGetDatum(&child));
    wait_for_exit(&child);
    if (exited_with(&child, SENT_RESULT))
        return message.data;
    if (!exited_with(&child, SENT_FAILURE))
        raise_what_ended(&child, (const SentError *) message.data);
    geos_set_last_error(message.data);
    pfree(message.data);
    return NULL;
}
