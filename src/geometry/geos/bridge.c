/* bridge.c: GEOS's handle, its errors and interrupts, and the lifetime of its objects. */
#include "graticule.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "base/interrupt.h"
#include "geometry/geos/bridge.h"

typedef struct OwnedObject
{
    void *object;
    void (*destroy)(void *object);
} OwnedObject;

/* There is always room for one more object, so that taking one cannot fail and lose it. */
struct GeosScope
{
    MemoryContext context;
    MemoryContextCallback cleanup;
    OwnedObject *owned; /* a released one leaves NULL */
    size_t count, capacity;
    size_t search_from; /* where the last release ended, so that a run of them takes one pass */
};

GEOSContextHandle_t geos;

static char last_error[512];
static GEOSInterruptCallback *other_interrupt_callback;

static void
remember_error(const char *message, void *unused)
{
    strlcpy(last_error, message, sizeof last_error);
}

/* GEOS calls this now and then, and throws if an interrupt has been requested. */
static void
poll_for_interrupt(void)
{
    if (interrupt_must_stop())
        GEOS_interruptRequest();
    else if (other_interrupt_callback != NULL)
        other_interrupt_callback();
}

/*
 * The process has one slot for this callback, which PostGIS 3.6 overwrites when it loads, so it is
 * claimed before every call and its last holder is called in turn. PostGIS 3.3 instead raises
 * GEOS's flag from a signal handler, where it stays after the cancel that it was meant for.
 */
static void
watch_for_interrupts(void)
{
    GEOSInterruptCallback *previous = GEOS_interruptRegisterCallback(poll_for_interrupt);

    if (previous != poll_for_interrupt)
        other_interrupt_callback = previous;
    GEOS_interruptCancel();
}

static void
heed_interrupt(void)
{
    /* A request that GEOS did not consume would stop PostGIS's next call. */
    GEOS_interruptCancel();
    interrupt_raise();
}

static void
destroy_owned(void *argument)
{
    GeosScope *scope = argument;

    while (scope->count > 0)
    {
        OwnedObject *newest = &scope->owned[--scope->count];

        if (newest->object != NULL)
            newest->destroy(newest->object);
    }
}

GeosScope *
geos_begin(void)
{
    if (geos == NULL)
    {
        geos = GEOS_init_r();
        GEOSContext_setErrorMessageHandler_r(geos, remember_error, NULL);
    }
    watch_for_interrupts();
    last_error[0] = '\0';

    MemoryContext context =
        AllocSetContextCreate(CurrentMemoryContext, "GEOS objects", ALLOCSET_SMALL_SIZES);
    GeosScope *scope = MemoryContextAllocZero(context, sizeof(GeosScope));

    scope->context = context;
    scope->capacity = 8;
    scope->owned = MemoryContextAlloc(context, scope->capacity * sizeof(OwnedObject));
    scope->cleanup.func = destroy_owned;
    scope->cleanup.arg = scope;
    MemoryContextRegisterResetCallback(context, &scope->cleanup);
    return scope;
}

void
geos_end(GeosScope *scope)
{
    MemoryContextDelete(scope->context);

    /* GEOS can swallow an interrupt, where it tries another method after a failure. */
    heed_interrupt();
}

void
geos_require_plain_failure(void)
{
    heed_interrupt();
    if (strstr(last_error, "bad_alloc") != NULL)
        fail(ERRCODE_OUT_OF_MEMORY, "out of memory in GEOS");
}

const char *
geos_last_error(void)
{
    return last_error;
}

void
geos_set_last_error(const char *message)
{
    remember_error(message, NULL);
}

void
geos_fail(void)
{
    geos_require_plain_failure();
    ereport(ERROR,
            (errcode(ERRCODE_DATA_EXCEPTION), errmsg("GEOS failed: %s", pchomp(last_error)),
             strstr(last_error, "TopologyException") != NULL
                 ? errhint("An input may be invalid. Check it with ST_IsValidReason, and repair "
                           "it with ST_MakeValid.")
                 : 0));
}

void
geos_too_old(const char *feature, int minor)
{
    fail(ERRCODE_FEATURE_NOT_SUPPORTED, "%s needs GEOS 3.%d or later, and this build has %s",
         feature, minor, GEOS_VERSION);
}

void *
geos_own_object(GeosScope *scope, void *object, void (*destroy)(void *object))
{
    if (object == NULL)
        geos_fail();
    scope->owned[scope->count++] = (OwnedObject){object, destroy};
    scope->search_from = scope->count;
    if (scope->count == scope->capacity)
    {
        scope->owned = repalloc_huge(scope->owned, 2 * scope->capacity * sizeof(OwnedObject));
        scope->capacity *= 2;
    }
    return object;
}

static void
destroy_geometry(void *geometry)
{
    GEOSGeom_destroy_r(geos, geometry);
}

GEOSGeometry *
geos_own(GeosScope *scope, GEOSGeometry *geometry)
{
    return geos_own_object(scope, geometry, destroy_geometry);
}

void *
geos_release(GeosScope *scope, void *object)
{
    for (size_t tried = 0; tried < scope->count; tried++)
    {
        if (scope->search_from == 0 || scope->search_from > scope->count)
            scope->search_from = scope->count;
        if (scope->owned[--scope->search_from].object == object)
        {
            scope->owned[scope->search_from].object = NULL;
            break;
        }
    }
    while (scope->count > 0 && scope->owned[scope->count - 1].object == NULL)
        scope->count--;
    return object;
}

bool
geos_truth(char answer)
{
    if (answer != 0 && answer != 1)
        geos_fail();
    return answer;
}

void
geos_check(int status)
{
    if (status == 0)
        geos_fail();
}

static void
destroy_string(void *string)
{
    GEOSFree_r(geos, string);
}

char *
geos_string(GeosScope *scope, char *string)
{
    return pstrdup(geos_own_object(scope, string, destroy_string));
}

SQL_FUNCTION(geos_version)
{
    const char *version = GEOSversion();

    PG_RETURN_TEXT_P(cstring_to_text_with_len(version, (int) strcspn(version, "-")));
}
