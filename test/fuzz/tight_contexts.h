/*
 * tight_contexts.h: included ahead of every file of a sanitized build.
 *
 * AddressSanitizer knows only malloc's blocks. In a context whose blocks are this small, each
 * allocation of over 32 bytes gets a block of its own, so overruns and late uses show.
 */
#include "postgres.h"

#include "utils/memutils.h"

#undef AllocSetContextCreate
#define AllocSetContextCreate(parent, name, ...)                                                   \
    AllocSetContextCreateInternal(parent, name, 0, 256, 256)
