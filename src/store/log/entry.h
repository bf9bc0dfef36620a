/*
 * entry.h: how every row of the table "recent" starts. docs/internals/storage.md has the layouts.
 */
#ifndef STORE_ENTRY_H
#define STORE_ENTRY_H

#include "store/state.h"

typedef enum EntryKind
{
    ENTRY_BASE = 'B',
    ENTRY_CHANGES = 'C'
} EntryKind;

typedef enum EntryFlag
{
    ENTRY_REMOVES = 1,      /* some fact, which may leave text to erase */
    ENTRY_IS_DUE = 2,       /* by its writer's setting, the graph should now be compacted */
    ENTRY_HIDES_CHANGES = 4 /* a base with changes that no row ever held */
} EntryFlag;

typedef struct EntryHead
{
    int version;
    EntryKind kind;
    int flags;
    GraphModel model;
    bool is_local;      /* written in this database, not restored or replicated to it */
    uint64 next_serial; /* above all that this row or an earlier one has used */
    int64 settled;      /* every row below this id had committed or was rolled back */
    uint64 stamp;       /* in format 1 alone */
} EntryHead;

extern EntryHead entry_read_head(ByteReader *bytes);

/* The head of the row that a scan is at, without reading the rest. */
extern EntryHead entry_peek_head(const RowScan *scan);

/* Starts a row with room for its head, which is known only once it is about to be appended. */
extern void entry_begin(StringInfo row);
extern void entry_set_head(StringInfo row, const EntryHead *head);

/* A number of 8 bytes that is safe to compute with. */
extern uint64 entry_read_counter(ByteReader *bytes);

extern GraphModel entry_read_model(ByteReader *bytes);

extern void entry_write_text(StringInfo row, const char *text, Size length);
extern void entry_write_prefix(StringInfo row, const Prefix *prefix);

/* Adds the name and the IRI that come next to the cache's prefixes. */
extern void entry_read_prefix(GraphCache *cache, ByteReader *bytes, uint64 first_use);

#endif
