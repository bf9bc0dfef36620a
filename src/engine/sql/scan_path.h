/* scan_path.h: has the planner use the node of scan.h. */
#ifndef ENGINE_SQL_SCAN_PATH_H
#define ENGINE_SQL_SCAN_PATH_H

/* From now on, calls of this function in FROM get the node. It returns a scalar or record. */
extern void scan_path_enable(Oid function);

#endif
