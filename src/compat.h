/*
 * compat.h
 *	  Makes PostgreSQL 15, 16 and 17 look like 18.
 *
 * Every test of the server's version is here; the other files are written to
 * the newest API.
 */
#ifndef WIDE_COMPAT_H
#define WIDE_COMPAT_H

#if PG_VERSION_NUM < 150000
#error "wide_fdw needs PostgreSQL 15 or later"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#else
extern PGDLLEXPORT void _PG_init(void);
#endif

/* The headers come first, so that the macros leave their declarations alone. */
#if PG_VERSION_NUM < 160000
#include "optimizer/optimizer.h"
#include "optimizer/prep.h"
#include "utils/tuplesort.h"

#define flatten_join_alias_vars(root, query, node) flatten_join_alias_vars(query, node)
#define get_relids_in_jointree(node, outer_joins, inner_joins) \
	get_relids_in_jointree(node, inner_joins)
#define tuplesort_getdatum(sort, forward, copy, value, isnull, abbreviated) \
	tuplesort_getdatum(sort, forward, value, isnull, abbreviated)
#endif

/* Puts back the expressions that a grouped query reads through its RTE_GROUP. */
#if PG_VERSION_NUM >= 180000
#define ungroup_query(query) \
	((query)->targetList = \
		 (List *) flatten_group_exprs(NULL, query, (Node *) (query)->targetList), \
	 (query)->havingQual = flatten_group_exprs(NULL, query, (query)->havingQual), \
	 (query)->hasGroupRTE = false)
#else
#define ungroup_query(query) ((void) 0)
#endif

#if PG_VERSION_NUM < 180000
#define ATTRIBUTE_GENERATED_VIRTUAL 'v'
#endif

#if PG_VERSION_NUM < 170000
#define AT_SetExpression ((AlterTableType) -1)
#endif

#if PG_VERSION_NUM < 160000
#define RelFileLocator RelFileNode
#define relation_set_new_filelocator relation_set_new_filenode
#define RelationSetNewRelfilenumber RelationSetNewRelfilenode
#define object_ownercheck(catalog, relid, role) pg_class_ownercheck(relid, role)
#define guc_malloc(level, size) malloc(size)
#define WIDE_SET_REUSE_CONFLICT(record, rel, xid) \
	((record).node = (rel)->rd_node, (record).latestRemovedFullXid = (xid))
#else
#define WIDE_SET_REUSE_CONFLICT(record, rel, xid) \
	((record).locator = (rel)->rd_locator, (record).snapshotConflictHorizon = (xid))
#endif

#if PG_VERSION_NUM < 180000
#include "commands/vacuum.h"
#include "pgstat.h"

#define vac_update_relstats(rel, pages, tuples, visible, frozen, ...) \
	vac_update_relstats(rel, pages, tuples, visible, __VA_ARGS__)
#define pgstat_report_vacuum(relid, shared, live, dead, started) \
	((void) (started), pgstat_report_vacuum(relid, shared, live, dead))
#endif

/* From 18 on, a NOT NULL constraint may be NOT VALID. */
#if PG_VERSION_NUM >= 180000
#define wide_attribute_is_never_null(desc, index) \
	(TupleDescCompactAttr(desc, index)->attnullability == ATTNULLABLE_VALID)
#else
#define wide_attribute_is_never_null(desc, index) (TupleDescAttr(desc, index)->attnotnull)
#endif

#if PG_VERSION_NUM >= 180000
#define wide_collation_is_bytewise(collation) (pg_newlocale_from_collation(collation)->collate_is_c)
#else
#define wide_collation_is_bytewise(collation) lc_collate_is_c(collation)
#endif

#endif /* WIDE_COMPAT_H */
