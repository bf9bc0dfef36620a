/* geo_call.c: reads the geometry arguments of GeoSPARQL's functions, keeping the large ones. */
#include "graticule.h"

#include "utils/hsearch.h"
#include "utils/memutils.h"

#include "base/settings.h"
#include "sparql/functions/geo_call.h"

/* A literal shorter than this is parsed about as fast as it is looked up. */
#define LEAST_CACHED_LENGTH 80

typedef struct CachedLiteral
{
    TermId id;
    GeoLiteral literal;
} CachedLiteral;

/* A join meets the same literals again and again. */
typedef struct LiteralCache
{
    MemoryContext memory;
    HTAB *entries;
    size_t bytes;
} LiteralCache;

static LiteralCache *
open_cache(const Call *call)
{
    void **state = call_state(call);

    if (*state == NULL)
        *state = MemoryContextAllocZero(call->evaluator->memory, sizeof(LiteralCache));

    LiteralCache *cache = *state;

    if (cache->bytes / 1024 > (size_t) Min(setting_geometry_cache_size, setting_memory_limit / 8))
    {
        MemoryContextDelete(cache->memory);
        *cache = (LiteralCache){0};
    }
    return cache;
}

static void
keep_literal(const Call *call, LiteralCache *cache, TermId id, GeoLiteral literal)
{
    if (cache->entries == NULL)
    {
        cache->memory = AllocSetContextCreate(call->evaluator->memory, "geometry literals",
                                              ALLOCSET_DEFAULT_SIZES);

        HASHCTL control = {
            .keysize = sizeof(TermId), .entrysize = sizeof(CachedLiteral), .hcxt = cache->memory};

        cache->entries =
            hash_create("geometry literals", 64, &control, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
    }

    MemoryContext caller = MemoryContextSwitchTo(cache->memory);

    literal.geometry = geometry_copy(literal.geometry);
    literal.crs = rdf_text_copy(literal.crs);
    ((CachedLiteral *) hash_search(cache->entries, &id, HASH_ENTER, NULL))->literal = literal;
    cache->bytes += VARSIZE(literal.geometry) + literal.crs.length + sizeof(CachedLiteral);
    MemoryContextSwitchTo(caller);
}

static bool
read_literal(const Call *call, LiteralCache *cache, int index, GeoLiteral *literal)
{
    Operand *operand = &call->arguments[index];
    TermId id = operand->id;
    const CachedLiteral *cached =
        cache->entries ? hash_search(cache->entries, &id, HASH_FIND, NULL) : NULL;

    if (cached != NULL)
    {
        *literal = cached->literal;
        return true;
    }
    if (operand->type == OPERAND_UNREAD)
        operand_read(call->graph, operand);
    if (operand->type != OPERAND_OPAQUE || !geo_literal_read(&operand->term, literal))
        return false;
    if (id != TERM_NONE && operand->term.text.length >= LEAST_CACHED_LENGTH)
        keep_literal(call, cache, id, *literal);
    return true;
}

const Geometry *
geo_in_crs_of(const GeoLiteral *literal, const GeoLiteral *other)
{
    int32 srid = geometry_srid(other->geometry);

    if (geometry_is_empty(literal->geometry))
        return geometry_set_srid(geometry_copy(literal->geometry), srid);
    if (srid == SRID_UNKNOWN && !rdf_text_equal(literal->crs, other->crs))
        return NULL;
    return geo_reproject(literal->geometry, srid);
}

/* Geometry code holds no lock or buffer, so its errors can be caught without a subtransaction. */
bool
geo_compute(const GeoCall *call, GeoCompute compute, Operand *result)
{
    MemoryContext caller = CurrentMemoryContext;
    volatile bool has_result = false;

    PG_TRY();
    {
        has_result = compute(call, result);
    }
    PG_CATCH();
    {
        if (geterrcode() != ERRCODE_DATA_EXCEPTION)
            PG_RE_THROW();
        MemoryContextSwitchTo(caller);
        FlushErrorState();
    }
    PG_END_TRY();
    return has_result;
}

bool
geo_call(const Call *call, int geometry_count, GeoCompute compute, Operand *result)
{
    LiteralCache *cache = open_cache(call);
    GeoCall geo = {.variant = call->variant,
                   .rest = call->arguments + geometry_count,
                   .rest_count = call->count - geometry_count};
    GeoLiteral second;

    if (!read_literal(call, cache, 0, &geo.first))
        return false;
    if (geometry_count == 2)
    {
        geo.second =
            read_literal(call, cache, 1, &second) ? geo_in_crs_of(&second, &geo.first) : NULL;
        if (geo.second == NULL)
            return false;
    }
    for (int i = 0; i < geo.rest_count; i++)
        if (geo.rest[i].type == OPERAND_UNREAD)
            operand_read(call->graph, &geo.rest[i]);
    return geo_compute(&geo, compute, result);
}

bool
geo_return(const GeoCall *call, const Geometry *geometry, Operand *result)
{
    GeoLiteral literal = call->first;

    literal.geometry = geometry;
    return geometry != NULL && operand_set_term(result, geo_literal_write(&literal));
}

bool
geo_name(Operand *argument, RdfText *name)
{
    if (argument->type != OPERAND_IRI && argument->type != OPERAND_STRING &&
        argument->type != OPERAND_OPAQUE)
        return false;
    *name = operand_text(argument);
    return true;
}
