/*
 * user_systems.h: the reference systems that users have added to spatial_ref_sys.
 *
 * A row is read again in each command. It counts before PROJ's system of the same number, so that a
 * newer PROJ changes nothing that is stored. Graphs never use these, since their spatial keys could
 * not follow a change.
 */
#ifndef GEOMETRY_USER_SYSTEMS_H
#define GEOMETRY_USER_SYSTEMS_H

#include "geometry/earth/projection.h"

/* False if the SRID has no row. Both raise 22023 for a row that PROJ cannot read. */
extern bool user_system_find(int32 srid, ReferenceSystem *system);

/* A text for PROJ, or NULL if the SRID has no row. */
extern char *user_system_definition(int32 srid);

#endif
