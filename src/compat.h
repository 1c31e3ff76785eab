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
#include "optimizer/paths.h"
#include "storage/buffile.h"
#include "utils/tuplesort.h"

#define generate_join_implied_equalities(root, join, outer, inner, special) \
	generate_join_implied_equalities(root, join, outer, inner)
#define BufFileReadExact(file, data, size) \
	do \
	{ \
		if (BufFileRead(file, data, size) != (size)) \
			ereport(ERROR, errcode_for_file_access(), errmsg("could not read temporary file")); \
	} while (0)
#define flatten_join_alias_vars(root, query, node) flatten_join_alias_vars(query, node)
#define get_relids_in_jointree(node, outer_joins, inner_joins) \
	get_relids_in_jointree(node, inner_joins)
#define tuplesort_getdatum(sort, forward, copy, value, isnull, abbreviated) \
	tuplesort_getdatum(sort, forward, value, isnull, abbreviated)
#endif

#if PG_VERSION_NUM < 170000
#include "nodes/pg_list.h"
#include "utils/selfuncs.h"

#define TransamVariables ShmemVariableCache
#define estimate_array_length(root, array) estimate_array_length(array)

/* The outer loop runs once, to declare the variable. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and declared names take none */
#define WIDE_FOREACH(type, var, list, value) \
	for (type var = 0, **var##__once = (void *) 1; var##__once != NULL; var##__once = NULL) \
		for (ForEachState var##__state = {(list), 0}; \
			 var##__state.i < list_length(var##__state.l) && \
			 (var = value(&var##__state.l->elements[var##__state.i]), true); \
			 var##__state.i++)
#define foreach_ptr(type, var, list) WIDE_FOREACH(type *, var, list, lfirst)
#define foreach_node(type, var, list) WIDE_FOREACH(type *, var, list, lfirst)
#define foreach_int(var, list) WIDE_FOREACH(int, var, list, lfirst_int)
#define foreach_oid(var, list) WIDE_FOREACH(Oid, var, list, lfirst_oid)
/* NOLINTEND(bugprone-macro-parentheses) */
#endif

#if PG_VERSION_NUM < 180000
#include "optimizer/cost.h"
#include "optimizer/pathnode.h"

#if PG_VERSION_NUM >= 170000
#define WIDE_PATH_TAIL(restrictions, private) restrictions, private
#else
#define WIDE_PATH_TAIL(restrictions, private) private
#endif
#define create_foreignscan_path(root, rel, target, rows, disabled, startup, total, keys, outer, \
								outer_path, ...) \
	create_foreignscan_path(root, rel, target, rows, startup, total, keys, outer, outer_path, \
							WIDE_PATH_TAIL(__VA_ARGS__))
#define create_foreign_upper_path(root, rel, target, rows, disabled, startup, total, keys, \
								  outer_path, ...) \
	create_foreign_upper_path(root, rel, target, rows, startup, total, keys, outer_path, \
							  WIDE_PATH_TAIL(__VA_ARGS__))
#define disable_path(path) ((void) (path))
#define pathkey_is_descending(pathkey) ((pathkey)->pk_strategy == BTGreaterStrategyNumber)
#else
#include "commands/explain_format.h"
#include "commands/explain_state.h"

#define disable_path(path) ((path)->disabled_nodes++)
#define pathkey_is_descending(pathkey) ((pathkey)->pk_cmptype == COMPARE_GT)
#endif

/* Makes an expression over a partitioned table one over its partition. */
#if PG_VERSION_NUM >= 160000
#define adjust_to_partition(root, node, rel) \
	adjust_appendrel_attrs_multilevel(root, node, rel, (rel)->top_parent)
#else
#define adjust_to_partition(root, node, rel) \
	adjust_appendrel_attrs_multilevel(root, node, (rel)->relids, (rel)->top_parent_relids)
#endif

/* What expandRTE() takes between the level and whether to include dropped columns. */
#if PG_VERSION_NUM >= 180000
#define WIDE_EXPAND_OPTIONS VAR_RETURNING_DEFAULT, -1
#else
#define WIDE_EXPAND_OPTIONS (-1)
#endif

#if PG_VERSION_NUM < 170000
#define INTERVAL_IS_NOBEGIN(interval) false
#define INTERVAL_IS_NOEND(interval) false
#endif

/* Puts back the expressions that a grouped query reads through its RTE_GROUP. */
#if PG_VERSION_NUM >= 180000
#include "optimizer/optimizer.h"

static inline void
ungroup_query(Query *query)
{
	if (!query->hasGroupRTE)
		return;
	query->targetList = (List *) flatten_group_exprs(NULL, query, (Node *) query->targetList);
	query->havingQual = flatten_group_exprs(NULL, query, query->havingQual);
	query->hasGroupRTE = false;

	/* Left in, it would make the query print as one of several tables. */
	if (llast_node(RangeTblEntry, query->rtable)->rtekind == RTE_GROUP)
		query->rtable = list_copy_head(query->rtable, list_length(query->rtable) - 1);
}
#else
#define ungroup_query(query) ((void) 0)
#endif

#if PG_VERSION_NUM < 180000
#include "access/genam.h"

#define index_beginscan(table, index, snapshot, instrument, nkeys, norderbys) \
	index_beginscan(table, index, snapshot, nkeys, norderbys)
#define expand_generated_columns_in_expr(node, rel, index) (node)
#define ATTRIBUTE_GENERATED_VIRTUAL 'v'
#endif

#if PG_VERSION_NUM < 170000
#define AT_SetExpression ((AlterTableType) -1)
#endif

#if PG_VERSION_NUM < 160000
#define RelFileLocator RelFileNode
#define RelFileLocatorEquals RelFileNodeEquals
#define rd_locator rd_node
#define relation_set_new_filelocator relation_set_new_filenode
#define RelationSetNewRelfilenumber RelationSetNewRelfilenode
#define RelationAssumeNewRelfilelocator RelationAssumeNewRelfilenode
#define object_ownercheck(catalog, relid, role) pg_class_ownercheck(relid, role)
#define member_can_set_role is_member_of_role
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

#define vacuum_delay_point(analyzing) vacuum_delay_point()
#define vac_update_relstats(rel, pages, tuples, visible, frozen, ...) \
	vac_update_relstats(rel, pages, tuples, visible, __VA_ARGS__)
#define pgstat_report_vacuum(relid, shared, live, dead, started) \
	((void) (started), pgstat_report_vacuum(relid, shared, live, dead))
#endif

#if PG_VERSION_NUM >= 160000
#define wide_file_database(locator) ((locator).dbOid)
#define wide_file_number(locator) ((locator).relNumber)
#else
#define wide_file_database(locator) ((locator).dbNode)
#define wide_file_number(locator) ((locator).relNode)
#endif

/* From 18 on, a setting stands in for the relation's option. */
#define WIDE_STD_OPTIONS(rel) ((const StdRdOptions *) (rel)->rd_options)
#if PG_VERSION_NUM >= 180000
#define wide_vacuum_truncates(rel) \
	((rel)->rd_options != NULL && WIDE_STD_OPTIONS(rel)->vacuum_truncate_set \
		 ? WIDE_STD_OPTIONS(rel)->vacuum_truncate \
		 : vacuum_truncate)
#else
#define wide_vacuum_truncates(rel) \
	((rel)->rd_options == NULL || WIDE_STD_OPTIONS(rel)->vacuum_truncate)
#endif

#if PG_VERSION_NUM < 180000
#define pgstat_report_analyze(rel, live, dead, reset, started) \
	pgstat_report_analyze(rel, live, dead, reset)
#endif

/* The fields of a relation's cumulative statistics, which 16 renamed. */
#if PG_VERSION_NUM >= 160000
#define wide_stats_returned(status) ((status)->counts.tuples_returned)
#define wide_stats_live(entry) ((entry)->live_tuples)
#define wide_stats_changes(entry) ((entry)->mod_since_analyze)
#define wide_stats_inserts(entry) ((entry)->ins_since_vacuum)
#define wide_stats_vacuumed(entry) ((entry)->last_vacuum_time)
#define wide_stats_autovacuumed(entry) ((entry)->last_autovacuum_time)
#else
#define wide_stats_returned(status) ((status)->t_counts.t_tuples_returned)
#define wide_stats_live(entry) ((entry)->n_live_tuples)
#define wide_stats_changes(entry) ((entry)->changes_since_analyze)
#define wide_stats_inserts(entry) ((entry)->inserts_since_vacuum)
#define wide_stats_vacuumed(entry) ((entry)->vacuum_timestamp)
#define wide_stats_autovacuumed(entry) ((entry)->autovac_vacuum_timestamp)
#define pgstat_count_heap_update(rel, hot, new_page) pgstat_count_heap_update(rel, hot)
#endif

/* From 18 on, a NOT NULL constraint may be NOT VALID, and a CHECK may be NOT ENFORCED. */
#if PG_VERSION_NUM >= 180000
#define wide_check_is_enforced(check) ((check)->ccenforced)
#define wide_attribute_is_never_null(desc, index) \
	(TupleDescCompactAttr(desc, index)->attnullability == ATTNULLABLE_VALID)
#else
#define wide_check_is_enforced(check) true
#define wide_attribute_is_never_null(desc, index) (TupleDescAttr(desc, index)->attnotnull)
#endif

/* Before 16, what a statement needs of a table is in its range table entry. */
#include "commands/trigger.h"
#include "executor/executor.h"
#include "rewrite/rewriteManip.h"

#if PG_VERSION_NUM < 160000
#define RTEPermissionInfo RangeTblEntry
#define addRTEPermissionInfo(permissions, rte) (rte)
#define getRTEPermissionInfo(permissions, rte) (rte)
#define ExecCheckPermissions(tables, permissions, report) \
	((void) (permissions), ExecCheckRTPerms(tables, report))
#define ExecInitRangeTable(estate, tables, permissions, unpruned) ExecInitRangeTable(estate, tables)
#define object_aclcheck(catalog, schema, role, mode) pg_namespace_aclcheck(schema, role, mode)
#define ExecBRUpdateTriggers(estate, epq, target, tid, old, slot, result, failure, merge) \
	ExecBRUpdateTriggers(estate, epq, target, tid, old, slot, failure)
#define ExecBRDeleteTriggers(estate, epq, target, tid, old, slot, result, failure, merge) \
	ExecBRDeleteTriggers(estate, epq, target, tid, old, slot)
#elif PG_VERSION_NUM < 180000
#define ExecInitRangeTable(estate, tables, permissions, unpruned) \
	ExecInitRangeTable(estate, tables, permissions)
#define ExecBRUpdateTriggers(estate, epq, target, tid, old, slot, result, failure, merge) \
	ExecBRUpdateTriggers(estate, epq, target, tid, old, slot, result, failure)
#define ExecBRDeleteTriggers(estate, epq, target, tid, old, slot, result, failure, merge) \
	ExecBRDeleteTriggers(estate, epq, target, tid, old, slot, result, failure)
#endif

/* The role that a foreign scan reads as, or InvalidOid for the current one. */
#if PG_VERSION_NUM >= 160000
#define foreign_scan_role(plan, estate) ((plan)->checkAsUser)
#else
#define foreign_scan_role(plan, estate) (exec_rt_fetch((plan)->scan.scanrelid, estate)->checkAsUser)
#endif

#if PG_VERSION_NUM < 180000
#define ExecutorRun(query, direction, count) ExecutorRun(query, direction, count, true)
#define ReplaceVarsFromTargetList(node, varno, level, rte, columns, result, ...) \
	ReplaceVarsFromTargetList(node, varno, level, rte, columns, __VA_ARGS__)
#endif

#include "utils/pg_locale.h"

#if PG_VERSION_NUM >= 180000
#define wide_collation_is_bytewise(collation) (pg_newlocale_from_collation(collation)->collate_is_c)
#else
#define wide_collation_is_bytewise(collation) lc_collate_is_c(collation)
#endif

/* One that lasts as long as the process. */
#if PG_VERSION_NUM >= 170000
#define wide_create_wait_set(size) CreateWaitEventSet(NULL, size)
#else
#define wide_create_wait_set(size) CreateWaitEventSet(TopMemoryContext, size)
#endif

#include "storage/lockdefs.h"

/* Since the minor releases of November 2024, whoever changes a row of pg_class locks it. */
#ifndef InplaceUpdateTupleLock
#define SearchSysCacheLockedCopy1 SearchSysCacheCopy1
#define wide_unlock_catalog_row(catalog, tid) ((void) (tid))
#else
#define wide_unlock_catalog_row(catalog, tid) UnlockTuple(catalog, tid, InplaceUpdateTupleLock)
#endif

#endif /* WIDE_COMPAT_H */
