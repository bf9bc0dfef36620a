/* user_systems.c: reads the table user_reference_systems, and keeps what PROJ makes of its rows. */
#include "graticule.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "geometry/earth/user_systems.h"

#define CACHE_SLOTS 64

enum
{
    COLUMN_SRID,
    COLUMN_AUTHORITY,
    COLUMN_CODE,
    COLUMN_WKT,
    COLUMN_PROJ,
    COLUMN_COUNT
};

/* A row has up to three definitions, which are tried in this order, as in PostGIS. */
enum
{
    BY_CODE,
    BY_WKT,
    BY_PROJ,
    DEFINITION_COUNT
};

/* While this stays the same, our own transaction has neither changed a row nor undone a change. */
typedef struct Moment
{
    TimestampTz statement;
    CommandId command;
    SubTransactionId subtransaction;
} Moment;

typedef struct Slot
{
    int32 srid;
    Moment read_at;
    char *row; /* its definitions one after another, to notice a change by; NULL for no row */
    char *definition; /* the one that PROJ reads */
    ReferenceSystem system;
} Slot;

static char *
column_text(const Datum *values, const bool *nulls, int column)
{
    return nulls[column] ? "" : TextDatumGetCString(values[column]);
}

/* A database that has not been updated yet has no such table. */
static bool
read_row(int32 srid, char **definitions)
{
    Oid schema = get_namespace_oid("graticule", false);
    Oid table_id = get_relname_relid("user_reference_systems", schema);
    Datum values[COLUMN_COUNT];
    bool nulls[COLUMN_COUNT];
    ScanKeyData key;

    if (!OidIsValid(table_id))
        return false;
    ScanKeyInit(&key, COLUMN_SRID + 1, BTEqualStrategyNumber, F_INT4EQ, Int32GetDatum(srid));

    Relation table = table_open(table_id, AccessShareLock);
    Oid index = get_relname_relid("user_reference_systems_pkey", schema);
    SysScanDesc scan = systable_beginscan(table, index, OidIsValid(index), NULL, 1, &key);
    HeapTuple row = systable_getnext(scan);

    if (row != NULL)
    {
        for (int i = 0; i < COLUMN_COUNT; i++)
            values[i] = heap_getattr(row, i + 1, RelationGetDescr(table), &nulls[i]);
        definitions[BY_CODE] = nulls[COLUMN_AUTHORITY] || nulls[COLUMN_CODE]
                                   ? ""
                                   : psprintf("%s:%d", column_text(values, nulls, COLUMN_AUTHORITY),
                                              DatumGetInt32(values[COLUMN_CODE]));
        definitions[BY_WKT] = column_text(values, nulls, COLUMN_WKT);
        definitions[BY_PROJ] = column_text(values, nulls, COLUMN_PROJ);
    }
    systable_endscan(scan);
    table_close(table, AccessShareLock);
    return row != NULL;
}

static void
keep_text(char **kept, const char *text)
{
    char *copy = text != NULL ? MemoryContextStrdup(TopMemoryContext, text) : NULL;

    if (*kept != NULL)
        pfree(*kept);
    *kept = copy;
}

static void
interpret(Slot *slot, char **definitions)
{
    if (definitions[BY_PROJ][0] != '\0' && strstr(definitions[BY_PROJ], "type=crs") == NULL)
        definitions[BY_PROJ] = psprintf("%s +type=crs", definitions[BY_PROJ]);
    for (int i = 0; i < DEFINITION_COUNT; i++)
        if (definitions[i][0] != '\0' && reference_system_read(definitions[i], &slot->system))
        {
            keep_text(&slot->definition, definitions[i]);
            return;
        }
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("PROJ cannot read the definition of SRID %d in spatial_ref_sys", slot->srid),
            errhint("Give its row a valid srtext or proj4text."));
}

static void
refresh(Slot *slot)
{
    char *definitions[DEFINITION_COUNT];
    const char *row = NULL;

    if (read_row(slot->srid, definitions))
        row =
            psprintf("%s\n%s\n%s", definitions[BY_CODE], definitions[BY_WKT], definitions[BY_PROJ]);
    if (row != NULL && slot->row != NULL && strcmp(row, slot->row) == 0)
        return;
    keep_text(&slot->row, NULL);
    if (row != NULL)
        interpret(slot, definitions);
    keep_text(&slot->row, row);
}

/* NULL if there is no row. The result lasts until the next call. */
static const Slot *
look_up(int32 srid)
{
    static Slot cache[CACHE_SLOTS];
    static int next_slot;
    Slot *slot = cache;

    if (srid <= SRID_UNKNOWN || srid == SRID_LON_LAT)
        return NULL;

    Moment now = {GetCurrentStatementStartTimestamp(), GetCurrentCommandId(false),
                  GetCurrentSubTransactionId()};

    while (slot < cache + CACHE_SLOTS && slot->srid != srid)
        slot++;
    if (slot == cache + CACHE_SLOTS)
    {
        slot = &cache[next_slot];
        next_slot = (next_slot + 1) % CACHE_SLOTS;
        slot->srid = srid;
        slot->read_at = (Moment){0};
    }
    if (memcmp(&slot->read_at, &now, sizeof now) != 0)
    {
        slot->read_at = (Moment){0};
        refresh(slot);
        slot->read_at = now;
    }
    return slot->row != NULL ? slot : NULL;
}

bool
user_system_find(int32 srid, ReferenceSystem *system)
{
    const Slot *slot = look_up(srid);

    if (slot != NULL)
        *system = slot->system;
    return slot != NULL;
}

char *
user_system_definition(int32 srid)
{
    const Slot *slot = look_up(srid);

    return slot != NULL ? pstrdup(slot->definition) : NULL;
}
