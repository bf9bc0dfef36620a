/* operand.c: operands, and the bounded cache of geometries behind them. */
#include "graticule.h"

#include "access/detoast.h"
#include "access/xact.h"
#include "common/hashfn.h"
#include "lib/ilist.h"
#include "utils/memutils.h"

#include "base/settings.h"
#include "geometry/layout.h"
#include "geometry/operand.h"
#include "geometry/curves/linearize.h"

/* What is read of a toasted value to learn its box: about one TOAST chunk. */
#define SAMPLE_SIZE 1024

#define MIN_PREPARED_POINTS 16

/* GEOS does not tell its memory. This covers a copy and the indexes that preparing may build. */
#define PREPARED_BYTES_PER_POINT 160
#define PREPARED_BYTES_PER_NODE 400

/* A TOAST pointer, or with no relation a hash of some of the content. */
typedef struct CacheKey
{
    Oid relation;
    uint32 value;
    uint32 size;
} CacheKey;

struct CacheEntry
{
    CacheKey key;
    dlist_node recency;
    Size bytes;
    TimestampTz statement; /* in which a TOAST pointer was last seen to mean this value */
    bool used_by_geos, used_to_derive;
    Geometry *sample; /* the start of a toasted value */
    Geometry *whole;
    void *derived;
    GEOSGeometry *converted;
    const GEOSPreparedGeometry *prepared;
    Work own_crossings;
    int counted_under; /* the memory limit, which decides where a count stops; 0 before any */
};

typedef struct CacheSlot
{
    CacheKey key;
    char status;
    CacheEntry *entry;
} CacheSlot;

#define SH_PREFIX slots
#define SH_ELEMENT_TYPE CacheSlot
#define SH_KEY_TYPE CacheKey
#define SH_KEY key
#define SH_HASH_KEY(table, key) murmurhash32((key).value ^ (key).relation * 0x9E3779B1U)
#define SH_EQUAL(table, a, b) (memcmp(&(a), &(b), sizeof(CacheKey)) == 0)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

static struct
{
    MemoryContext context;
    slots_hash *slots;
    dlist_head by_recency; /* the latest first */
    Size bytes;
} cache;

static Size
cache_limit(void)
{
    return (Size) setting_geometry_cache_size * 1024;
}

/* Both operands of a call must fit at once, or each would evict the other. */
static bool
fits_in_cache(Size bytes)
{
    return bytes + 2 * SAMPLE_SIZE <= cache_limit() / 2;
}

static void
charge(CacheEntry *entry, Size bytes)
{
    entry->bytes += bytes;
    cache.bytes += bytes;
}

static void
drop_prepared(CacheEntry *entry)
{
    if (entry->prepared != NULL)
        GEOSPreparedGeom_destroy_r(geos, entry->prepared);
    entry->prepared = NULL;
}

static void
clear_entry(CacheEntry *entry)
{
    drop_prepared(entry);
    if (entry->converted != NULL)
        GEOSGeom_destroy_r(geos, entry->converted);
    if (entry->whole != NULL)
        pfree(entry->whole);
    if (entry->derived != NULL)
        pfree(entry->derived);
    if (entry->sample != NULL)
        pfree(entry->sample);
    cache.bytes -= entry->bytes;
    *entry = (CacheEntry){.key = entry->key, .recency = entry->recency};
    charge(entry, 2 * (sizeof(CacheEntry) + sizeof(CacheSlot)));
}

/* Runs only before operands are opened, so that nothing in use is evicted. */
static inline void
trim_cache(void)
{
    while (unlikely(cache.bytes > cache_limit()))
    {
        CacheEntry *oldest = dlist_tail_element(CacheEntry, recency, &cache.by_recency);

        clear_entry(oldest);
        cache.bytes -= oldest->bytes;
        slots_delete(cache.slots, oldest->key);
        dlist_delete(&oldest->recency);
        pfree(oldest);
    }
}

static CacheEntry *
find_entry(CacheKey key)
{
    if (unlikely(cache.slots == NULL))
    {
        cache.context =
            AllocSetContextCreate(TopMemoryContext, "geometry cache", ALLOCSET_DEFAULT_SIZES);
        dlist_init(&cache.by_recency);
        cache.slots = slots_create(cache.context, 256, NULL);
    }

    CacheSlot *slot = slots_lookup(cache.slots, key);
    bool found;

    if (slot != NULL)
    {
        dlist_move_head(&cache.by_recency, &slot->entry->recency);
        return slot->entry;
    }

    CacheEntry *entry = MemoryContextAllocZero(cache.context, sizeof(CacheEntry));

    slots_insert(cache.slots, key, &found)->entry = entry;
    entry->key = key;
    clear_entry(entry);
    dlist_push_head(&cache.by_recency, &entry->recency);
    return entry;
}

static Geometry *
keep_copy(CacheEntry *entry, const Geometry *value)
{
    Geometry *copy = MemoryContextAlloc(cache.context, VARSIZE(value));

    charge(entry, GetMemoryChunkSpace(copy));
    return memcpy(copy, value, VARSIZE(value));
}

static bool
same_bytes(const Geometry *a, const Geometry *b)
{
    return VARSIZE(a) == VARSIZE(b) && memcmp(a, b, VARSIZE(a)) == 0;
}

/*
 * The number in a TOAST pointer can be given out again once its value is vacuumed away and OIDs
 * have wrapped round, so each statement compares the start of the value, which includes its box.
 */
static void
open_toasted(Operand *operand, struct varlena *pointer)
{
    struct varatt_external toast;

    VARATT_EXTERNAL_GET_POINTER(toast, pointer);

    CacheEntry *entry =
        find_entry((CacheKey){toast.va_toastrelid, toast.va_valueid, toast.va_rawsize});

    if (entry->sample == NULL || entry->statement != GetCurrentStatementStartTimestamp())
    {
        Geometry *sample = (Geometry *) detoast_attr_slice(pointer, 0, SAMPLE_SIZE - 2 * VARHDRSZ);

        layout_check_head(sample, toast.va_rawsize);
        if (entry->sample == NULL || !same_bytes(entry->sample, sample))
        {
            clear_entry(entry);
            entry->sample = keep_copy(entry, sample);
        }
        entry->statement = GetCurrentStatementStartTimestamp();
        pfree(sample);
    }
    operand->entry = entry;
    operand->head = entry->sample;
    operand->whole = entry->whole;
}

/* Its parts are left unchecked for now, since the box often decides. */
static inline void
open_in_memory(Operand *operand, const Geometry *geometry)
{
    layout_check_head(geometry, VARSIZE(geometry));
    operand->head = geometry;
    operand->whole = layout_may_be_in_page(geometry) ? NULL : geometry;
}

static inline void
open_without_trimming(Operand *operand, Datum datum)
{
    struct varlena *value = (struct varlena *) DatumGetPointer(datum);

    operand->datum = datum;
    operand->entry = NULL;
    if (VARATT_IS_EXTERNAL_ONDISK(value))
        open_toasted(operand, value);
    else if (VARATT_IS_SHORT(value) && !VARATT_IS_EXTERNAL(value))
    {
        Geometry *copy = (Geometry *) operand->aligned;
        size_t size = VARSIZE_SHORT(value) - VARHDRSZ_SHORT;

        SET_VARSIZE(copy, size + VARHDRSZ);
        memcpy((char *) operand->aligned + VARHDRSZ, VARDATA_SHORT(value), size);
        open_in_memory(operand, copy);
    }
    else if (VARATT_IS_EXTENDED(value))
        operand->head = operand->whole = any_geometry_from_datum(datum);
    else
        open_in_memory(operand, (const Geometry *) value);
    operand->box = geometry_box(operand->head);
}

void
operand_peek(Operand *operand, Datum datum)
{
    trim_cache();
    open_without_trimming(operand, datum);
}

void
operands_peek(Operand *a, Operand *b, Datum first, Datum second)
{
    operand_peek(a, first);
    open_without_trimming(b, second);
    if (geometry_srid(a->head) != geometry_srid(b->head))
        srid_require_same(geometry_srid(a->head), geometry_srid(b->head));
}

static inline void
linearize(Operand *operand)
{
    if (likely(geometry_has_simple_types(operand->head)))
        return;
    operand->head = operand->whole = geometry_linearized(operand_geometry(operand));
    operand->entry = NULL;
}

void
operand_open(Operand *operand, Datum datum)
{
    operand_peek(operand, datum);
    linearize(operand);
}

void
operands_open(Operand *a, Operand *b, Datum first, Datum second)
{
    operands_peek(a, b, first, second);
    linearize(a);
    linearize(b);
}

Box
geometry_datum_box(Datum datum)
{
    Operand operand;

    operand_peek(&operand, datum);

    /* Index builds call this in a context that lasts as long as they do. */
    if (VARATT_IS_COMPRESSED(DatumGetPointer(datum)))
        pfree((void *) operand.whole);
    return operand.box;
}

bool
operand_stays_in_memory(const Operand *operand)
{
    return operand->entry == NULL || fits_in_cache(operand->entry->key.size);
}

const Geometry *
operand_geometry(Operand *operand)
{
    CacheEntry *entry = operand->entry;

    if (operand->whole != NULL)
        return operand->whole;
    if (entry == NULL)
    {
        layout_check_parts(operand->head);
        return operand->whole = operand->head;
    }
    if (entry->whole == NULL)
    {
        Geometry *fetched = (Geometry *) any_geometry_from_datum(operand->datum);

        if (!fits_in_cache(VARSIZE(fetched)))
            return operand->whole = fetched;
        entry->whole = keep_copy(entry, fetched);
        pfree(fetched);
    }
    return operand->whole = entry->whole;
}

/* Hashing all of a large value would cost more than the predicate, so entries are compared too. */
static CacheKey
content_key(const Geometry *geometry)
{
    Points points = geometry_points(geometry);
    uint32 hash =
        hash_bytes((const unsigned char *) geometry, sizeof(Geometry) + sizeof(GeometryBody));

    for (int i = 0; i < points.count; i += points.count / 4)
        hash = hash_combine(
            hash, hash_bytes((const unsigned char *) points_at(points, i), 2 * sizeof(double)));
    return (CacheKey){InvalidOid, hash, VARSIZE(geometry)};
}

const GEOSPreparedGeometry *
operand_prepared(Operand *operand)
{
    const Geometry *geometry = operand_geometry(operand);

    if (operand_point_count(operand) < MIN_PREPARED_POINTS)
        return NULL;

    Size bytes = (Size) operand_point_count(operand) * PREPARED_BYTES_PER_POINT +
                 (Size) geometry_body(geometry)->node_count * PREPARED_BYTES_PER_NODE;

    if (!fits_in_cache(bytes + VARSIZE(geometry)))
        return NULL;
    if (operand->entry == NULL)
    {
        operand->entry = find_entry(content_key(geometry));
        if (operand->entry->whole != NULL && !same_bytes(operand->entry->whole, geometry))
            clear_entry(operand->entry);
    }

    CacheEntry *entry = operand->entry;

    if (!entry->used_by_geos)
    {
        entry->used_by_geos = true;
        return NULL;
    }
    if (entry->whole == NULL)
        entry->whole = keep_copy(entry, geometry);
    if (entry->converted == NULL)
    {
        GeosScope *scope = geos_begin();

        entry->converted = geos_release(scope, geos_from(scope, geometry));
        charge(entry, bytes);
        geos_end(scope);
    }
    if (entry->prepared == NULL)
        entry->prepared = GEOSPrepare_r(geos, entry->converted);
    geos_check(entry->prepared != NULL);
    return entry->prepared;
}

/* NULL where the form is not worth keeping yet, or another value has the entry. */
static CacheEntry *
entry_to_derive_in(const Operand *operand, const Geometry *geometry)
{
    if (operand->entry != NULL || operand_point_count(operand) < MIN_PREPARED_POINTS)
        return operand->entry;

    CacheEntry *entry = find_entry(content_key(geometry));
    bool is_due = entry->whole != NULL ? same_bytes(entry->whole, geometry) : entry->used_to_derive;

    entry->used_to_derive = true;
    return is_due ? entry : NULL;
}

void *
operand_derived(Operand *operand, void *(*derive)(const Geometry *, Size *) )
{
    const Geometry *geometry = operand_geometry(operand);
    CacheEntry *entry = entry_to_derive_in(operand, geometry);
    Size size;

    if (entry != NULL && entry->derived != NULL)
        return entry->derived;

    void *derived = derive(geometry, &size);

    if (entry == NULL || !fits_in_cache(size + VARSIZE(geometry)))
        return derived;
    if (entry->whole == NULL)
        entry->whole = keep_copy(entry, geometry);
    entry->derived = memcpy(MemoryContextAllocHuge(cache.context, size), derived, size);
    charge(entry, GetMemoryChunkSpace(entry->derived));
    pfree(derived);
    return entry->derived;
}

void
operand_forget_prepared(Operand *operand)
{
    if (operand->entry != NULL)
        drop_prepared(operand->entry);
}

const GEOSGeometry *
operand_converted(const Operand *operand)
{
    return operand->entry != NULL ? operand->entry->converted : NULL;
}

Work
operand_own_crossings(Operand *operand)
{
    const Geometry *geometry = operand_geometry(operand);
    CacheEntry *entry = operand->entry;

    if (operand_converted(operand) == NULL)
        return work_of_own_crossings(geometry, operand->box);
    if (entry->counted_under != setting_memory_limit)
        entry->own_crossings = work_of_own_crossings(geometry, operand->box);
    entry->counted_under = setting_memory_limit;
    return entry->own_crossings;
}
