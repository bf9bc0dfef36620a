/* locks.c: a graph's locks, as entries of the server's lock table. */
#include "graticule.h"

#include "catalog/pg_class.h"

#include "store/heap/locks.h"

static LOCKTAG
tag_of(GraphLocks locks, int which)
{
    LOCKTAG tag;

    SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId, locks.table, which);
    return tag;
}

static bool
acquire(GraphLocks locks, int which, LOCKMODE mode, bool waits)
{
    LOCKTAG tag = tag_of(locks, which);
    ResourceOwner current = CurrentResourceOwner;

    CurrentResourceOwner = locks.owner;

    LockAcquireResult result = LockAcquire(&tag, mode, false, !waits);

    CurrentResourceOwner = current;
    return result != LOCKACQUIRE_NOT_AVAIL;
}

void
lock_take(GraphLocks locks, int which, LOCKMODE mode)
{
    (void) acquire(locks, which, mode, true);
}

bool
lock_try(GraphLocks locks, int which, LOCKMODE mode)
{
    return acquire(locks, which, mode, false);
}

void
lock_release(GraphLocks locks, int which, LOCKMODE mode)
{
    LOCKTAG tag = tag_of(locks, which);
    ResourceOwner current = CurrentResourceOwner;

    CurrentResourceOwner = locks.owner;
    LockRelease(&tag, mode, false);
    CurrentResourceOwner = current;
}

bool
lock_holds(GraphLocks locks, int which, LOCKMODE mode)
{
    LOCKTAG tag = tag_of(locks, which);

    return lock_is_held(&tag, mode);
}
