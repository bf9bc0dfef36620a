/*
 * term_pages.h: the packed part of the dictionary.
 *
 * Row n of the table "dictionary" holds the terms numbered from n * PAGE_TERMS, each without the
 * start that it shares with one of the few before it. A long term t has row -(t + 1) to itself,
 * so that reading its neighbours does not read it.
 */
#ifndef STORE_TERM_PAGES_H
#define STORE_TERM_PAGES_H

#include "store/state.h"

#define PAGE_TERMS 64

/* A term below base.packed_terms, with its bytes in the cache. TAG_RESERVED if it is unused. */
extern TermEntry term_pages_get(Graph *graph, uint64 number);

/* Writes the recent terms, and moves base.packed_terms past them to the start of a page. */
extern void term_pages_write(Graph *graph);

/* Goes through the rows of the pages from one on, whose ids are their numbers. */
extern RowScan term_pages_scan(Graph *graph, int64 first);

/* A bit for each term of a page that has the tag. It leaves the cache as it is. */
extern uint64 term_page_tagged(Graph *graph, int64 id, TermTag tag);

/* Rewrites a page without the terms whose bits are set. The cache may keep them. */
extern void term_page_remove(Graph *graph, int64 id, uint64 removed);

#endif
