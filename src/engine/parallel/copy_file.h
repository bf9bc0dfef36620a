/*
 * copy_file.h: lends the leader's copies of facts to its workers, which would take longer to make
 * their own than many queries run.
 *
 * They go through a temporary file that the workers map. Dynamic shared memory would do as well,
 * but a container often has only 64 MB of it, and to run out is an error.
 */
#ifndef ENGINE_COPY_FILE_H
#define ENGINE_COPY_FILE_H

#include "storage/fd.h"

#include "engine/engine.h"

/* How large the file would be. */
extern Size copy_file_size(const Engine *engine);

/* -1 if there is nothing to lend, or no room for it. */
extern File copy_file_write(const Engine *engine);

/* Adds the file's copies to the engine's. They stay mapped until the process ends. */
extern void copy_file_map(Engine *engine, const char *path);

#endif
