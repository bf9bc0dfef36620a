/* row_places.c: a slot for each low part of an id, which the row read last has. */
#include "graticule.h"

#include "common/hashfn.h"
#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "store/heap/row_places.h"

#define MOST_SLOTS (1 << 24)

typedef struct Slot
{
    ItemPointerData place;
    uint16 owner; /* tells apart most of the rows that share the slot */
} Slot;

static Slot *slots;
static uint32 slot_count; /* a power of two */

Size
row_places_resize(Size bytes)
{
    uint32 count = pg_prevpower2_32(Min(bytes / sizeof(Slot), MOST_SLOTS));

    if (count != slot_count)
    {
        if (slots != NULL)
            pfree(slots);
        slots = MemoryContextAllocExtended(TopMemoryContext, count * sizeof(Slot),
                                           MCXT_ALLOC_ZERO | MCXT_ALLOC_NO_OOM);
        slot_count = slots != NULL ? count : 0;
    }
    return slot_count * sizeof(Slot);
}

/* Ids are dense, so those of one table seldom meet. */
static Slot *
slot_of(Oid table, int64 id, uint16 *owner)
{
    uint64 number = (uint64) id + murmurhash32(table);

    *owner = (uint16) (number / slot_count + table);
    return &slots[number & (slot_count - 1)];
}

void
row_places_note(Oid table, int64 id, ItemPointerData place)
{
    uint16 owner;

    if (slots == NULL)
        return;

    Slot *slot = slot_of(table, id, &owner);

    *slot = (Slot){place, owner};
}

bool
row_places_guess(Oid table, int64 id, ItemPointerData *place)
{
    uint16 owner;

    if (slots == NULL)
        return false;

    const Slot *slot = slot_of(table, id, &owner);

    *place = slot->place;
    return slot->owner == owner && ItemPointerIsValid(place);
}
