/*
 * security.c
 *	  Keeping a write from rows that its policies and views hide.
 *
 * PostgreSQL takes it that an INSERT meets no row, and so checks only the new one.
 * Ours merges with the row that has its key, and with its partition's statics.  So
 * that row must pass what an UPDATE's would have: the SELECT and UPDATE policies of
 * the parent that was named, and the conditions of the views that led there.
 *
 * Statics are seen through rows.  They may be met if some row of their partition
 * passes, or where it has none, if they pass as a row of their own.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_relation.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "rewrite/rewriteManip.h"
#include "rewrite/rowsecurity.h"
#include "tcop/tcopprot.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "src/compat.h"
#include "src/exec/security.h"
#include "src/types/clock.h"

struct WideSecurity
{
	Relation rel;
	const WideTable *table;
	WideWriter *writer;
	Snapshot snapshot;
	MemoryContext context;

	Relation named;			 /* the table, or the parent that the statement reached it by */
	RangeTblEntry *named_as; /* its entry */
	List *conditions;		 /* over that, as varno 1; the innermost first */
	const char *hider;		 /* the outermost relation that has one */
	PlannedStmt *plan;		 /* gives a row if $1 passes; NULL until needed */

	TupleTableSlot *existing;
	StringInfoData key;
	StringInfoData admitted; /* the last partition whose statics passed */
	bool found_row;
	bool found_passing;
};

/* ---- The conditions ---- */

static Node *
substitute(Node *node, int varno, RangeTblEntry *rte, List *columns)
{
	bool has_sublinks = true;

	return ReplaceVarsFromTargetList(node, varno, 0, rte, columns, 0, REPLACEVARS_SUBSTITUTE_NULL,
									 0, &has_sublinks);
}

static List *
policies(Relation named, Oid role)
{
	Query *update = makeNode(Query);
	RangeTblEntry *rte = makeNode(RangeTblEntry);
	List *conditions;
	List *checks;
	bool has_policies;
	bool has_sublinks;

	rte->rtekind = RTE_RELATION;
	rte->relid = RelationGetRelid(named);
	rte->relkind = named->rd_rel->relkind;
	update->commandType = CMD_UPDATE;
	update->resultRelation = 1;

	RTEPermissionInfo *wanted = addRTEPermissionInfo(&update->rteperminfos, rte);

	wanted->requiredPerms = ACL_SELECT | ACL_UPDATE;
	wanted->checkAsUser = role;
	get_row_security_policies(update, rte, 1, &conditions, &checks, &has_policies, &has_sublinks);
	return conditions;
}

/* The query of the view at an entry, if it may be the one that a write to a relation came by. */
static Query *
view_over(const RangeTblEntry *rte, Oid relid, int *varno)
{
	if (rte->relkind != RELKIND_VIEW || rte->rellockmode != RowExclusiveLock)
		return NULL;

	Relation view = table_open(rte->relid, NoLock);
	Query *query = copyObject(get_view_query(view));
	List *from = query->jointree->fromlist;

	table_close(view, NoLock);
	if (list_length(from) != 1 || !IsA(linitial(from), RangeTblRef))
		return NULL;
	*varno = linitial_node(RangeTblRef, from)->rtindex;
	return rt_fetch(*varno, query->rtable)->relid == relid ? query : NULL;
}

/*
 * The rewriter leaves a view's entry in the range table, and after it adds that
 * of the view's FROM as the new target.
 */
static void
add_view_conditions(WideSecurity *security, EState *estate, Index rti)
{
	const RangeTblEntry *target = security->named_as;
	List *columns = NIL; /* of the target, as expressions over the table that was named */

	while (target->inFromCl && --rti > 0)
	{
		int varno;
		Query *view = view_over(exec_rt_fetch(rti, estate), target->relid, &varno);

		if (view == NULL)
			continue;

		Node *both = (Node *) list_make2(view->jointree->quals, view->targetList);

		if (target == security->named_as)
			ChangeVarNodes(both, varno, 1, 0);
		else
			both = substitute(both, varno, rt_fetch(varno, view->rtable), columns);
		target = exec_rt_fetch(rti, estate);
		columns = lsecond((List *) both);
		if (linitial((List *) both) != NULL)
		{
			security->conditions = lappend(security->conditions, linitial((List *) both));
			security->hider = get_rel_name(target->relid);
		}
	}
}

/* The columns of the table that was named, as fields of a row of ours in $1. */
static List *
fields_of_parameter(const WideSecurity *security)
{
	TupleDesc descriptor = RelationGetDescr(security->named);
	Const *relid = makeConst(OIDOID, -1, InvalidOid, sizeof(Oid),
							 ObjectIdGetDatum(security->table->relid), false, true);
	List *fields =
		list_make1(makeTargetEntry((Expr *) relid, TableOidAttributeNumber, NULL, false));
	Param *row = makeNode(Param);

	row->paramkind = PARAM_EXTERN;
	row->paramid = 1;
	row->paramtype = security->rel->rd_rel->reltype;
	row->paramtypmod = -1;
	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);
		FieldSelect *field = makeNode(FieldSelect);

		if (attribute->attisdropped)
			continue;
		field->arg = (Expr *) row;
		field->fieldnum = get_attnum(security->table->relid, NameStr(attribute->attname));
		field->resulttype = attribute->atttypid;
		field->resulttypmod = attribute->atttypmod;
		field->resultcollid = attribute->attcollation;
		fields = lappend(fields, makeTargetEntry((Expr *) field, attribute->attnum, NULL, false));
	}
	return fields;
}

/* A CASE keeps their order, so an outer view's functions see no row that an inner one hides. */
static PlannedStmt *
plan_conditions(const WideSecurity *security)
{
	Query *query = makeNode(Query);
	CaseExpr *all = makeNode(CaseExpr);

	all->casetype = BOOLOID;
	all->defresult = (Expr *) makeBoolConst(true, false);
	foreach_ptr(Expr, condition, security->conditions)
	{
		CaseWhen *when = makeNode(CaseWhen);
		BooleanTest *fails = makeNode(BooleanTest);

		fails->arg = condition;
		fails->booltesttype = IS_NOT_TRUE;
		when->expr = (Expr *) fails;
		when->result = (Expr *) makeBoolConst(false, false);
		all->args = lappend(all->args, when);
	}
	query->commandType = CMD_SELECT;
	query->canSetTag = true;
	query->hasSubLinks = true;
	query->jointree = makeFromExpr(
		NIL, substitute(expand_generated_columns_in_expr((Node *) all, security->named, 1), 1,
						security->named_as, fields_of_parameter(security)));
	AcquireRewriteLocks(query, true, false);
	return pg_plan_query(linitial(QueryRewrite(query)), "", 0, NULL);
}

WideSecurity *
wide_security_begin(const WideWriteStatement *statement, WideWriter *writer)
{
	const ResultRelInfo *target = statement->target;
	const ResultRelInfo *named =
		target->ri_RootResultRelInfo ? target->ri_RootResultRelInfo : target;
	RangeTblEntry *rte = exec_rt_fetch(named->ri_RangeTableIndex, statement->estate);
	bool has_policies = named->ri_RelationDesc->rd_rel->relrowsecurity;

	if (statement->command == CMD_DELETE || (!rte->inFromCl && !has_policies))
		return NULL;

	WideSecurity *security = palloc(sizeof(WideSecurity));

	*security = (WideSecurity){.rel = target->ri_RelationDesc,
							   .table = wide_table(target->ri_RelationDesc),
							   .writer = writer,
							   .snapshot = statement->snapshot,
							   .context = CurrentMemoryContext,
							   .named = named->ri_RelationDesc,
							   .named_as = rte,
							   .hider = RelationGetRelationName(named->ri_RelationDesc)};
	if (has_policies)
		security->conditions =
			policies(security->named,
					 getRTEPermissionInfo(statement->estate->es_rteperminfos, rte)->checkAsUser);
	add_view_conditions(security, statement->estate, named->ri_RangeTableIndex);
	if (security->conditions == NIL)
		return NULL;
	security->existing =
		ExecInitExtraTupleSlot(statement->estate, RelationGetDescr(security->rel), &TTSOpsVirtual);
	initStringInfo(&security->key);
	initStringInfo(&security->admitted);
	return security;
}

/* ---- Testing rows ---- */

static bool
existing_row_passes(WideSecurity *security)
{
	MemoryContext caller = MemoryContextSwitchTo(security->context);

	if (security->plan == NULL)
		security->plan = plan_conditions(security);
	MemoryContextSwitchTo(caller);

	ParamListInfo row = makeParamList(1);

	row->params[0] = (ParamExternData){.value = ExecFetchSlotHeapTupleDatum(security->existing),
									   .ptype = security->rel->rd_rel->reltype};

	QueryDesc *query = CreateQueryDesc(security->plan, "", security->snapshot, InvalidSnapshot,
									   None_Receiver, row, NULL, 0);

	ExecutorStart(query, 0);
	ExecutorRun(query, ForwardScanDirection, 0);

	bool passes = query->estate->es_processed > 0;

	ExecutorFinish(query);
	ExecutorEnd(query);
	FreeQueryDesc(query);
	return passes;
}

static bool
visit_row(void *arg, const LsmRecord *row, const LsmRecord *statics)
{
	WideSecurity *security = arg;

	wide_record_to_slot(security->table, row, statics, security->existing);
	security->found_row = true;
	security->found_passing = existing_row_passes(security);
	return !security->found_passing;
}

static void
refuse(const WideSecurity *security, const char *detail)
{
	ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("new row would be merged with data that \"%s\" hides", security->hider),
			errdetail_internal("%s", detail));
}

static void
check_statics(WideSecurity *security, WideKey key)
{
	WideKey bare = wide_bare_key(key);

	if (!security->table->has_statics || wide_is_noted(&security->admitted, key))
		return;

	if (wide_writer_fetch(security->writer, bare, false, security->existing))
	{
		security->found_row = security->found_passing = false;
		wide_writer_visit_rows(security->writer, bare, visit_row, security);
		if (security->found_row ? !security->found_passing : !existing_row_passes(security))
			refuse(security, "Its partition has static values, and no row that may be updated.");
	}
	wide_note_partition(&security->admitted, key, CurrentMemoryContext);
}

static WideKey
key_of(WideSecurity *security, TupleTableSlot *slot)
{
	slot_getallattrs(slot);
	return wide_row_key(security->rel, security->table, slot->tts_values, slot->tts_isnull,
						&security->key);
}

void
wide_security_check_insert(WideSecurity *security, TupleTableSlot *slot, bool overwrites)
{
	WideKey key = key_of(security, slot);

	if (!overwrites || !wide_writer_fetch(security->writer, key, true, security->existing))
		check_statics(security, key);
	else if (!existing_row_passes(security))
		refuse(security, "A row that may not be updated has the same key.");
}

void
wide_security_check_move(WideSecurity *security, WideKey from, TupleTableSlot *slot)
{
	WideKey key = key_of(security, slot);

	if (from.partition_len != key.partition_len ||
		memcmp(from.bytes.data, key.bytes.data, key.partition_len) != 0)
		check_statics(security, key);
}
