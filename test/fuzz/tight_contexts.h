/*
 * tight_contexts.h: included ahead of every file of a sanitized build.
 *
 * AddressSanitizer knows only malloc's blocks. In a context whose blocks are this small, each
 * allocation of over 32 bytes gets a block of its own, so overruns and late uses show.
 */
/* This file comes before coroutine.c's first line, which must keep the C library from checking
 * jumps. */
#undef _FORTIFY_SOURCE

#include "postgres.h"

#include "utils/memutils.h"

#undef AllocSetContextCreate
#define AllocSetContextCreate(parent, name, ...)                                                   \
    AllocSetContextCreateInternal(parent, name, 0, 256, 256)
