/*
 * dictionary.h: gives ids to a graph's terms that do not fit in an id.
 *
 * A term is a tag from TAG_IRI to TAG_NUMBER and any bytes; their meaning is up to the caller. An
 * id is good for one call: do not keep one from a graph_open to the next.
 */
#ifndef STORE_DICTIONARY_H
#define STORE_DICTIONARY_H

#include "store/handle.h"

/* Followed by a zero byte, though it may hold others too. */
typedef struct TermBytes
{
    const char *data;
    int length;
} TermBytes;

/* IRIs that a graph works out instead of storing. The dictionary answers for them as for others. */
typedef struct ComputedIris
{
    TermId (*find)(Graph *graph, const char *iri, Size length);
    bool (*text)(Graph *graph, TermId id, TermBytes *text); /* false for an id that is not theirs */
} ComputedIris;

/* TERM_NONE only if no fact holds the term. An id does not prove that one does. */
extern TermId dictionary_find(Graph *graph, TermTag tag, const char *data, Size length);

/* Finds the term or adds it. Needs GRAPH_WRITE. */
extern TermId dictionary_add(Graph *graph, TermTag tag, const char *data, Size length);

/*
 * Finds the term, or else gives it an id local to this call, which matches no fact. Equal terms
 * get equal ids until the term is added. This is how a query holds the values it computes.
 */
extern TermId dictionary_find_or_local(Graph *graph, TermTag tag, const char *data, Size length);

/* For a scan that makes local ids without end: ends the life of those made since a count. */
extern uint32 dictionary_count_locals(const Graph *graph);
extern void dictionary_forget_locals(Graph *graph, uint32 count);

#define LOCAL_TERM_FLAG (UINT64CONST(1) << 55)

/* A fact must not hold a local id: add the term, by its bytes, and use that id. */
static inline bool
term_is_local(TermId id)
{
    return term_in_dictionary(id) && (id & LOCAL_TERM_FLAG) != 0;
}

/*
 * The bytes of any id for which term_in_dictionary holds; XX001 for other ids. They are valid
 * until the next call into the store, though they may be passed to that call.
 */
extern TermBytes dictionary_peek(Graph *graph, TermId id);

/* The same, copied into the current memory context. */
extern TermBytes dictionary_copy(Graph *graph, TermId id);

#endif
