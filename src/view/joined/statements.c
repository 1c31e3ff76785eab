/*
 * statements.c
 *	  The prepared statements that keep one denormalized copy in step.
 *
 * Each is printed from the source view's query and analyzed again, which leaves
 * to PostgreSQL what its planner needs to know of outer joins.
 */
#include "postgres.h"

#include "access/hash.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/sysattr.h"
#include "catalog/pg_am.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "src/catalog/lookup.h"
#include "src/catalog/owner.h"
#include "src/compat.h"
#include "src/view/joined/cache.h"
#include "src/view/rows/lookup.h"

/* For more rows than this, the planner may find a better way than an index lookup for each. */
#define MAX_LOOKUPS 10000

/* A table as FROM names it. */
static char *
from_text(Oid relid)
{
	return psprintf("%s%s", get_rel_relkind(relid) == RELKIND_PARTITIONED_TABLE ? "" : "ONLY ",
					wide_qualified_name(relid));
}

/* ---- Walking the join ---- */

static Oid
hash_function(Oid opno, bool left)
{
	CatCList *members = SearchSysCacheList1(AMOPOPID, ObjectIdGetDatum(opno));
	Oid function = InvalidOid;

	for (int i = 0; i < members->n_members && !OidIsValid(function); i++)
	{
		Form_pg_amop member = (Form_pg_amop) GETSTRUCT(&members->members[i]->tuple);
		Oid type = left ? member->amoplefttype : member->amoprighttype;

		if (member->amopmethod == HASH_AM_OID)
			function = get_opfamily_proc(member->amopfamily, type, type, HASHEXTENDED_PROC);
	}
	ReleaseSysCacheList(members);
	if (!OidIsValid(function))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot follow a join on an operator with no 64-bit hash function"),
				errhint("Pass refresh => 'manual', and call wide.refresh_view."));
	return function;
}

/* The table that a crossing starts from is called f, and the other t. */
static char *
side_text(const WideJoin *join, const WideEquality *equality, int table, int from)
{
	return wide_deparse_expression(wide_equality_side(equality, table), join->tables[table].relid,
								   table == from ? "f" : "t");
}

static void
add_crossing(WideCopyStatements *statements, int from, int to, int child)
{
	const WideJoin *join = statements->join;
	List *edge = join->tables[child].edge;
	WideCrossing *crossing = palloc(sizeof(WideCrossing));
	List *values = NIL;
	StringInfo matches = makeStringInfo();

	*crossing = (WideCrossing){.from = from,
							   .to = to,
							   .child = child,
							   .hashes = palloc(list_length(edge) * sizeof(FmgrInfo)),
							   .collations = palloc(list_length(edge) * sizeof(Oid))};
	for (int i = 0; i < list_length(edge); i++)
	{
		const WideEquality *equality = list_nth(edge, i);
		const OpExpr *op = equality->op;

		fmgr_info(hash_function(op->opno, equality->tables[0] == from), &crossing->hashes[i]);
		crossing->collations[i] = op->inputcollid;
		values = lappend(values, wide_equality_side(equality, from));
		appendStringInfoString(matches, " AND ");
		generate_operator_clause(matches, side_text(join, equality, equality->tables[0], from),
								 exprType(linitial(op->args)), op->opno,
								 side_text(join, equality, equality->tables[1], from),
								 exprType(lsecond(op->args)));
	}

	crossing->values = wide_projection(&join->tables[from], NIL, values, NIL);
	crossing->rows =
		wide_plan_create(psprintf("SELECT t.ctid, t.tableoid FROM %s t "
								  "WHERE EXISTS (SELECT FROM %s f WHERE f.ctid = ANY ($1)%s)",
								  from_text(join->tables[to].relid),
								  from_text(join->tables[from].relid), matches->data),
						 list_make1_oid(TIDARRAYOID), &statements->stale, false);
	statements->crossings = lappend(statements->crossings, crossing);
}

/* ---- Reading rows of the join ---- */

static Expr *
ctid_of(const WideJoinTable *table)
{
	return (Expr *) makeVar((int) table->rti, SelfItemPointerAttributeNumber, TIDOID, -1,
							InvalidOid, 0);
}

/* A constant will do for a table that has no partitions, and costs the plan nothing. */
static Expr *
tableoid_of(const WideJoinTable *table)
{
	if (get_rel_relkind(table->relid) != RELKIND_PARTITIONED_TABLE)
		return (Expr *) makeConst(OIDOID, -1, InvalidOid, sizeof(Oid),
								  ObjectIdGetDatum(table->relid), false, true);
	return (Expr *) makeVar((int) table->rti, TableOidAttributeNumber, OIDOID, -1, InvalidOid, 0);
}

/* What is NULL just where a table is absent.  Its join column makes the test an anti-join. */
static Expr *
witness_of(const WideJoin *join, int table)
{
	Expr *side = wide_unlabelled(wide_equality_side(linitial(join->tables[table].edge), table));

	return IsA(side, Var) && !type_is_rowtype(exprType((Node *) side))
			   ? side
			   : ctid_of(&join->tables[table]);
}

/* expr = ANY ($number) */
static Expr *
is_among(Expr *expr, Oid equality, int number, Oid array_type)
{
	ScalarArrayOpExpr *test = makeNode(ScalarArrayOpExpr);
	Param *array = makeNode(Param);

	array->paramkind = PARAM_EXTERN;
	array->paramid = number;
	array->paramtype = array_type;
	array->paramtypmod = -1;
	test->opno = equality;
	test->useOr = true;
	test->args = list_make2(expr, array);
	return (Expr *) test;
}

static WidePlan *
plan_rows(WideCopyStatements *statements, const Query *rows, List *conditions, List *types)
{
	Query query = *rows;

	if (conditions != NIL)
		query.jointree = makeFromExpr(
			rows->jointree->fromlist,
			make_and_qual(rows->jointree->quals, (Node *) make_ands_explicit(conditions)));
	return wide_plan_create(wide_deparse_query(&query, false), types, &statements->stale,
							statements->over_wide);
}

static WidePlan *
plan_rows_with(WideCopyStatements *statements, const Query *rows, int table, Expr *condition)
{
	Expr *among =
		is_among(ctid_of(&statements->join->tables[table]), TIDEqualOperator, 1, TIDARRAYOID);

	return plan_rows(statements, rows, condition ? list_make2(among, condition) : list_make1(among),
					 list_make1_oid(TIDARRAYOID));
}

static WideProjection *
projection_of(const WideJoin *join, const Query *rows, int table, List *lookups)
{
	Node *targets = wide_flatten_aliases(join->query, (Node *) rows->targetList);

	return wide_projection(&join->tables[table], lookups, get_tlist_exprs((List *) targets, false),
						   join->conditions);
}

/* Every row with the parent may change with a subquery, so only a left join asks for a lack. */
static void
prepare_table(WideCopyStatements *statements, const Query *rows, int index, bool alone)
{
	const WideJoin *join = statements->join;
	const WideJoinTable *table = &join->tables[index];
	WideTableStatements *plans = &statements->tables[index];
	List *lookups = wide_find_lookups(join, index);

	plans->columns = wide_join_columns(join, table->relid);
	if (alone || lookups != NIL)
		plans->direct = projection_of(join, rows, index, lookups);
	if (!alone && !table->hidden)
		plans->containing = plan_rows_with(statements, rows, index, NULL);
	if (wide_heads_group(join, index) && !join->tables[table->parent].hidden)
		plans->anchored =
			plan_rows_with(statements, rows, table->parent,
						   table->hidden ? NULL : wide_null_test(witness_of(join, index), IS_NULL));
	if (table->parent >= 0)
	{
		add_crossing(statements, index, table->parent, index);
		add_crossing(statements, table->parent, index, index);
	}
}

static void
prepare_tables(WideCopyStatements *statements, Query rows, bool one_table)
{
	const WideJoin *join = statements->join;

	statements->tables = palloc0(join->ntables * sizeof(WideTableStatements));
	rows.targetList = list_copy(rows.targetList);
	for (int i = 0; i < join->ntables; i++)
		if (!join->tables[i].hidden)
		{
			statements->tables[i].ctid_column = list_length(rows.targetList);
			wide_add_column(&rows, ctid_of(&join->tables[i]));
			wide_add_column(&rows, tableoid_of(&join->tables[i]));
		}
	for (int i = 0; i < join->ntables; i++)
		prepare_table(statements, &rows, i, one_table);
}

/* A key column that is one of the columns of GROUP BY narrows the search for a group's rows. */
static void
prepare_regrouping(WideCopyStatements *statements, const WideGrouped *grouping, Relation copy)
{
	const WideTable *table = wide_table(copy);
	List *conditions = NIL;
	List *types = NIL;

	for (int i = 0; i < table->nkeys; i++)
	{
		const Var *value = list_nth(grouping->columns, table->keys[i].attnum - 1);
		Oid array_type = get_array_type(table->keys[i].base_type);

		if (!IsA(value, Var) || value->varattno > list_length(grouping->equalities) ||
			!OidIsValid(array_type))
			continue;
		types = lappend_oid(types, array_type);
		conditions =
			lappend(conditions,
					is_among(get_tle_by_resno(grouping->rows->targetList, value->varattno)->expr,
							 list_nth_oid(grouping->equalities, value->varattno - 1),
							 list_length(types), array_type));
		statements->regroup_by = lappend_int(statements->regroup_by, i);
	}
	statements->regroup = plan_rows(statements, grouping->rows, conditions, types);
}

/* ---- All of them ---- */

WideShape *
wide_source_shape(Oid source)
{
	Relation view = relation_open(source, AccessShareLock);
	Query *query = copyObject(get_view_query(view));

	relation_close(view, NoLock);
	AcquireRewriteLocks(query, false, false);
	return wide_query_shape(query);
}

static void
check_followable(const WideShape *shape)
{
	if (shape->obstacle != NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot keep a copy of this query in step with its tables"),
				errdetail_internal("%s", shape->obstacle),
				errhint("%s", shape->remedy != NULL
								  ? shape->remedy
								  : "Pass refresh => 'manual', and call wide.refresh_view."));
}

static void
arrange_tree(WideCopyStatements *statements)
{
	WideJoin *join = statements->join;

	if (statements->root == WIDE_ANY_ROOT)
		statements->root = wide_join_choose_root(join);
	if (statements->root < 0 || statements->root >= join->ntables ||
		join->tables[statements->root].group != 0 || wide_join_root(join, statements->root) >= 0)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("triggers of view \"%s\" do not fit its query", get_rel_name(statements->copy)),
			errhint("Drop the view and call wide.denormalize again."));
}

void
wide_prepare_statements(WideCopyStatements *statements, const WideShape *shape)
{
	check_followable(shape);

	const WideGrouped *grouping = shape->grouping;
	WideJoin *join = statements->join = shape->join;
	List *columns = get_tlist_exprs(join->query->targetList, false);
	Query rows = *join->query;
	Relation copy = relation_open(statements->copy, AccessShareLock);

	/* This checks that the copy fits its source. */
	wide_row_sink(copy, NULL, NULL);
	arrange_tree(statements);
	rows.sortClause = rows.targetList = NIL;
	foreach_ptr(Expr, column, columns)
		wide_add_column(&rows, column);

	statements->over_wide = shape->over_wide;
	statements->runs_user_code =
		wide_may_run_user_code((Node *) join->expressions) ||
		(grouping &&
		 wide_may_run_user_code((Node *) list_make2(grouping->columns, grouping->having)));
	statements->wanted = plan_rows(statements, &rows, NIL, NIL);
	prepare_tables(statements, rows, shape->is_one_table);
	if (grouping != NULL)
	{
		statements->totals = wide_totals_rules(grouping, copy);
		prepare_regrouping(statements, grouping, copy);
	}
	relation_close(copy, AccessShareLock);
}

void
wide_rows_containing(const WideCopyStatements *statements, int table, WideCtids *rows,
					 WideFinder *finder, WideRowCallback callback, void *arg)
{
	const WideTableStatements *plans = &statements->tables[table];

	if (plans->direct != NULL && (plans->containing == NULL || rows->count <= MAX_LOOKUPS))
		wide_projection_run_on(plans->direct, rows, finder, callback, arg);
	else if (plans->containing != NULL)
		wide_plan_run_on(plans->containing, rows, finder->snapshot, callback, arg);
}
