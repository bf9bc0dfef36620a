/* planner.h: installs spatial joins, when the library is loaded. */
#ifndef GEOMETRY_JOIN_PLANNER_H
#define GEOMETRY_JOIN_PLANNER_H

extern void spatial_joins_install(void);

#endif
