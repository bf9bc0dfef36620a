/* pg_compat.h: every difference between the supported versions of PostgreSQL, 15 to 18. */
#ifndef PG_COMPAT_H
#define PG_COMPAT_H

#if PG_VERSION_NUM < 150000
#error "Graticule needs PostgreSQL 15 or later"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#if PG_VERSION_NUM >= 160000
#define relation_is_owned(relation) object_ownercheck(RelationRelationId, relation, GetUserId())
#define schema_is_usable(schema)                                                                   \
    (object_aclcheck(NamespaceRelationId, schema, GetUserId(), ACL_USAGE) == ACLCHECK_OK)
#else
#define relation_is_owned(relation) pg_class_ownercheck(relation, GetUserId())
#define schema_is_usable(schema)                                                                   \
    (pg_namespace_aclcheck(schema, GetUserId(), ACL_USAGE) == ACLCHECK_OK)
#endif

/* Needs catalog/pg_proc.h and utils/acl.h. */
#if PG_VERSION_NUM >= 160000
#define function_permission(function)                                                              \
    object_aclcheck(ProcedureRelationId, function, GetUserId(), ACL_EXECUTE)
#else
#define function_permission(function) pg_proc_aclcheck(function, GetUserId(), ACL_EXECUTE)
#endif

/* Needs optimizer/pathnode.h. */
#if PG_VERSION_NUM >= 170000
#define cte_scan_path(root, rel) create_ctescan_path(root, rel, NIL, NULL)
#else
#define cte_scan_path(root, rel) create_ctescan_path(root, rel, NULL)
#endif

/* Before 18, a node that a setting disables is counted in the cost. */
#if PG_VERSION_NUM >= 180000
#define path_add_disabled(path, input) ((path)->disabled_nodes += (input)->disabled_nodes)
#else
#define path_add_disabled(path, input) ((void) 0)
#endif

/* Needs utils/guc_tables.h. */
#if PG_VERSION_NUM >= 160000
#define settings_list(count) get_guc_variables(count)
#else
#define settings_list(count) (*(count) = GetNumConfigOptions(), get_guc_variables())
#endif

#if PG_VERSION_NUM >= 170000
#define lock_is_held(tag, mode) LockHeldByMe(tag, mode, false)
#else
#define lock_is_held(tag, mode) LockHeldByMe(tag, mode)
#endif

/* Needs utils/timestamp.h. */
#if PG_VERSION_NUM >= 170000
#define interval_is_infinite(interval) INTERVAL_NOT_FINITE(interval)
#else
#define interval_is_infinite(interval) false
#endif

#if PG_VERSION_NUM >= 180000
#define EXPLAIN_FORMAT_HEADER "commands/explain_format.h"
#define EXPLAIN_STATE_HEADER "commands/explain_state.h"
#else
#define EXPLAIN_FORMAT_HEADER "commands/explain.h"
#endif

/* A lexer over UTF-8 that leaves escapes to its caller. Needs common/jsonapi.h. */
#if PG_VERSION_NUM >= 170000
#define json_lexer_create(text, length)                                                            \
    makeJsonLexContextCstringLen(NULL, text, length, PG_UTF8, false)
#else
#define json_lexer_create(text, length)                                                            \
    makeJsonLexContextCstringLen((char *) (text), length, PG_UTF8, false)
#endif

#endif
