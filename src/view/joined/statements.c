/*
 * statements.c
 *	  The prepared statements that keep one denormalized copy in step.
 *
 * They are SQL text, printed from the source view under the search_path that
 * they run with.  So they are made again when anything is renamed that the query
 * might name.
 */
#include "postgres.h"

#include "access/hash.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/sysattr.h"
#include "catalog/pg_am.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "rewrite/rewriteHandler.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "src/catalog/owner.h"
#include "src/query/followable.h"
#include "src/view/joined/statements.h"
#include "src/view/keyed/view.h"

typedef struct CachedStatements
{
	Oid source;
	int root;
	List *relids; /* all that it depends on, or NIL until they are known */
	bool stale;
	bool complete;
	MemoryContext context;
	List *plans;
	WideCopyStatements statements;
} CachedStatements;

static List *cache;

static char *
qualified_name(Oid relid)
{
	return quote_qualified_identifier(get_namespace_name(get_rel_namespace(relid)),
									  get_rel_name(relid));
}

static SPIPlanPtr
keep_plan(CachedStatements *cached, const char *sql, bool takes_ctids)
{
	Oid type = TIDARRAYOID;
	SPIPlanPtr plan = wide_prepare(sql, takes_ctids ? 1 : 0, &type);

	cached->plans = lappend(cached->plans, plan);
	SPI_keepplan(plan);
	return plan;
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
add_crossing(CachedStatements *cached, int from, int to, int child)
{
	const WideJoin *join = cached->statements.join;
	List *edge = join->tables[child].edge;
	WideCrossing *crossing = palloc(sizeof(WideCrossing));
	StringInfo values = makeStringInfo();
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
		appendStringInfo(values, "%s%s", i > 0 ? ", " : "", side_text(join, equality, from, from));
		appendStringInfoString(matches, " AND ");
		generate_operator_clause(matches, side_text(join, equality, equality->tables[0], from),
								 exprType(linitial(op->args)), op->opno,
								 side_text(join, equality, equality->tables[1], from),
								 exprType(lsecond(op->args)));
	}

	char *start = psprintf("FROM ONLY %s f WHERE f.ctid = ANY ($1)",
						   qualified_name(join->tables[from].relid));

	crossing->values = keep_plan(cached, psprintf("SELECT %s %s", values->data, start), true);
	crossing->rows =
		keep_plan(cached,
				  psprintf("SELECT t.ctid FROM ONLY %s t WHERE EXISTS (SELECT %s%s)",
						   qualified_name(join->tables[to].relid), start, matches->data),
				  true);
	cached->statements.crossings = lappend(cached->statements.crossings, crossing);
}

/* ---- Reading rows of the query ---- */

static List *
add_target(List *targets, Expr *expr, char *name)
{
	return lappend(targets,
				   makeTargetEntry(expr, (AttrNumber) (list_length(targets) + 1), name, false));
}

static Expr *
ctid_of(const WideJoinTable *table)
{
	return (Expr *) makeVar((int) table->rti, SelfItemPointerAttributeNumber, TIDOID, -1,
							InvalidOid, 0);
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

/* The query, with its columns called cN, the tables' ctids tN and their witnesses wN. */
static char *
widened_query(WideCopyStatements *statements)
{
	const WideJoin *join = statements->join;
	Query query = *join->query;
	ListCell *cell;

	query.sortClause = NIL;
	query.targetList = NIL;
	foreach(cell, join->query->targetList)
	{
		TargetEntry *target = lfirst(cell);

		if (!target->resjunk)
			query.targetList =
				add_target(query.targetList, target->expr, psprintf("c%d", statements->ncolumns++));
	}
	for (int i = 0; i < join->ntables; i++)
		query.targetList =
			add_target(query.targetList, ctid_of(&join->tables[i]), psprintf("t%d", i));
	for (int i = 0; i < join->ntables; i++)
		if (wide_heads_group(join, i))
			query.targetList =
				add_target(query.targetList, witness_of(join, i), psprintf("w%d", i));
	return wide_deparse_query(&query, false);
}

static char *
select_all_rows(WideCopyStatements *statements)
{
	char *query = widened_query(statements);
	StringInfo sql = makeStringInfo();

	appendStringInfoString(sql, "SELECT ");
	for (int i = 0; i < statements->ncolumns; i++)
		appendStringInfo(sql, "c%d, ", i);
	for (int i = 0; i < statements->join->ntables; i++)
		appendStringInfo(sql, "%st%d", i > 0 ? ", " : "", i);
	appendStringInfo(sql, " FROM (%s) q", query);
	return sql->data;
}

static void
prepare_statements(CachedStatements *cached)
{
	WideCopyStatements *statements = &cached->statements;
	const WideJoin *join = statements->join;
	char *rows = select_all_rows(statements);

	statements->wanted = keep_plan(cached, rows, false);
	statements->tables = palloc0(join->ntables * sizeof(WideTableStatements));
	for (int i = 0; i < join->ntables; i++)
	{
		WideTableStatements *table = &statements->tables[i];
		int parent = join->tables[i].parent;

		table->columns = wide_join_columns(join, join->tables[i].relid);
		table->containing = keep_plan(cached, psprintf("%s WHERE t%d = ANY ($1)", rows, i), true);
		if (wide_heads_group(join, i))
			table->lacking = keep_plan(
				cached, psprintf("%s WHERE t%d = ANY ($1) AND w%d IS NULL", rows, parent, i), true);
		if (parent >= 0)
		{
			add_crossing(cached, i, parent, i);
			add_crossing(cached, parent, i, i);
		}
	}
}

/* ---- The cache ---- */

WideJoin *
wide_followed_join(Oid source)
{
	Relation view = relation_open(source, AccessShareLock);
	Query *query = copyObject(get_view_query(view));

	relation_close(view, NoLock);
	AcquireRewriteLocks(query, false, false);

	WideJoin *join = wide_join(query);
	const char *obstacle = wide_join_obstacle(join);

	if (obstacle != NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot keep a copy of this query in step with its tables"),
				errdetail_internal("%s", obstacle),
				errhint("Pass refresh => 'manual', and call wide.refresh_view."));
	return join;
}

static void
build_statements(CachedStatements *cached)
{
	WideCopyStatements *statements = &cached->statements;

	statements->copy = wide_source_view(cached->source);
	if (!OidIsValid(statements->copy) || !wide_view_options(statements->copy).denormalized)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("relation \"%s\" is not the source of a denormalized view",
					   get_rel_name(cached->source)));
	statements->owner = wide_relation_owner(statements->copy);

	WideSavedRole saved = wide_become_owner(statements->owner);
	WideJoin *join = statements->join = wide_followed_join(cached->source);
	List *relids = list_make2_oid(cached->source, statements->copy);

	for (int i = 0; i < join->ntables; i++)
		relids = lappend_oid(relids, join->tables[i].relid);
	cached->relids = relids;

	if (cached->root < 0 || cached->root >= join->ntables ||
		join->tables[cached->root].group != 0 || wide_join_root(join, cached->root) >= 0)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("triggers of view \"%s\" do not fit its query", get_rel_name(statements->copy)),
			errhint("Drop the view and call wide.denormalize again."));

	SPI_connect();
	MemoryContextSwitchTo(cached->context);
	prepare_statements(cached);
	SPI_finish();
	wide_leave_owner(saved);
	cached->complete = true;
}

static void
relation_changed(Datum arg, Oid relid)
{
	ListCell *cell;

	foreach(cell, cache)
	{
		CachedStatements *cached = lfirst(cell);

		if (!OidIsValid(relid) || cached->relids == NIL || list_member_oid(cached->relids, relid))
			cached->stale = true;
	}
}

static void
name_changed(Datum arg, int cacheid, uint32 hash)
{
	relation_changed(arg, InvalidOid);
}

static void
watch_catalogs(void)
{
	static const int named[] = {NAMESPACEOID, PROCOID, OPEROID, TYPEOID, ENUMOID, COLLOID};
	static bool watching;

	if (watching)
		return;
	CacheRegisterRelcacheCallback(relation_changed, 0);
	for (size_t i = 0; i < lengthof(named); i++)
		CacheRegisterSyscacheCallback(named[i], name_changed, 0);
	watching = true;
}

static void
discard(CachedStatements *cached)
{
	ListCell *cell;

	foreach(cell, cached->plans)
		SPI_freeplan(lfirst(cell));
	MemoryContextDelete(cached->context);
}

const WideCopyStatements *
wide_copy_statements(Oid source, int root)
{
	ListCell *cell;

	foreach(cell, cache)
	{
		CachedStatements *cached = lfirst(cell);

		if (cached->stale || !cached->complete)
		{
			cache = foreach_delete_current(cache, cell);
			discard(cached);
		}
		else if (cached->source == source && cached->root == root)
			return &cached->statements;
	}

	watch_catalogs();

	MemoryContext context =
		AllocSetContextCreate(CacheMemoryContext, "wide_fdw statements", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(CacheMemoryContext);
	CachedStatements *cached = MemoryContextAlloc(context, sizeof(CachedStatements));

	*cached = (CachedStatements){.source = source, .root = root, .context = context};
	cache = lappend(cache, cached);
	MemoryContextSwitchTo(context);
	build_statements(cached);
	MemoryContextSwitchTo(caller);
	return &cached->statements;
}
