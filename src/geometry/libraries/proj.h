/* proj.h: the functions of PROJ that we call, under their own names. See library.h. */
#ifndef GEOMETRY_LIBRARIES_PROJ_H
#define GEOMETRY_LIBRARIES_PROJ_H

#include <geodesic.h>
#include <proj.h>
#include <proj_experimental.h>

#include "geometry/libraries/library.h"

#define FROM_PROJ(name) LIBRARY_FUNCTION(LIBRARY_PROJ, name)

#define geod_direct FROM_PROJ(geod_direct)
#define geod_init FROM_PROJ(geod_init)
#define geod_inverse FROM_PROJ(geod_inverse)
#define geod_polygon_addpoint FROM_PROJ(geod_polygon_addpoint)
#define geod_polygon_compute FROM_PROJ(geod_polygon_compute)
#define geod_polygon_init FROM_PROJ(geod_polygon_init)
#define proj_angular_input FROM_PROJ(proj_angular_input)
#define proj_angular_output FROM_PROJ(proj_angular_output)
#define proj_clone FROM_PROJ(proj_clone)
#define proj_context_create FROM_PROJ(proj_context_create)
#define proj_context_set_enable_network FROM_PROJ(proj_context_set_enable_network)
#define proj_coord FROM_PROJ(proj_coord)
#define proj_create FROM_PROJ(proj_create)
#define proj_create_crs_to_crs FROM_PROJ(proj_create_crs_to_crs)
#define proj_create_from_database FROM_PROJ(proj_create_from_database)
#define proj_crs_get_coordinate_system FROM_PROJ(proj_crs_get_coordinate_system)
#define proj_crs_get_sub_crs FROM_PROJ(proj_crs_get_sub_crs)
#define proj_cs_get_axis_count FROM_PROJ(proj_cs_get_axis_count)
#define proj_cs_get_axis_info FROM_PROJ(proj_cs_get_axis_info)
#define proj_destroy FROM_PROJ(proj_destroy)
#define proj_ellipsoid_get_parameters FROM_PROJ(proj_ellipsoid_get_parameters)
#define proj_errno_reset FROM_PROJ(proj_errno_reset)
#define proj_get_ellipsoid FROM_PROJ(proj_get_ellipsoid)
#define proj_get_source_crs FROM_PROJ(proj_get_source_crs)
#define proj_get_target_crs FROM_PROJ(proj_get_target_crs)
#define proj_get_type FROM_PROJ(proj_get_type)
#define proj_info FROM_PROJ(proj_info)
#define proj_is_crs FROM_PROJ(proj_is_crs)
#define proj_log_level FROM_PROJ(proj_log_level)
#define proj_normalize_for_visualization FROM_PROJ(proj_normalize_for_visualization)
#define proj_todeg FROM_PROJ(proj_todeg)
#define proj_torad FROM_PROJ(proj_torad)
#define proj_trans FROM_PROJ(proj_trans)
#define proj_trans_generic FROM_PROJ(proj_trans_generic)

#endif
