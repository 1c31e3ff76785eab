/*
 * query.c
 *	  Parsing, printing and running the queries that a design is made from.
 */
#include "postgres.h"

#include "access/relation.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/analyze.h"
#include "parser/parser.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/ruleutils.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/query/query.h"

typedef struct RowReceiver
{
	DestReceiver base;
	WideRowCallback callback;
	void *arg;
	MemoryContext row_context;
	uint64 rows;
} RowReceiver;

/* Makes an error's position point into the query, not into the call that passed it. */
static void
point_into_query(void *text)
{
	int position = geterrposition();

	if (position > 0)
	{
		errposition(0);
		internalerrposition(position);
		internalerrquery(text);
	}
}

Query *
wide_analyze_select(const char *text)
{
	ErrorContextCallback context = {error_context_stack, point_into_query,
									unconstify(char *, text)};

	error_context_stack = &context;

	List *statements = raw_parser(text, RAW_PARSE_DEFAULT);

	if (list_length(statements) != 1 || !IsA(linitial_node(RawStmt, statements)->stmt, SelectStmt))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("query must be a single SELECT"));

	Oid *types = NULL;
	int ntypes = 0;
	Query *query = parse_analyze_varparams(linitial(statements), text, &types, &ntypes, NULL);

	if (query->commandType != CMD_SELECT || query->hasModifyingCTE || query->hasForUpdate)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("query must be a SELECT that only reads"),
				errdetail("INTO, FOR UPDATE and a WITH that changes data are not allowed."));

	error_context_stack = context.previous;
	return query;
}

/* Returns the nesting level that undoes the settings. */
static int
print_constants_exactly(void)
{
	static const char *const settings[][2] = {
		{"datestyle", "ISO"}, {"intervalstyle", "postgres"}, {"extra_float_digits", "3"}};
	int level = NewGUCNestLevel();

	for (size_t i = 0; i < lengthof(settings); i++)
		set_config_option(settings[i][0], settings[i][1], PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_SAVE, true, 0, false);
	return level;
}

char *
wide_deparse_query(Query *query, bool pretty)
{
	int level = print_constants_exactly();
	char *text = pg_get_querydef(copyObject(query), pretty);

	AtEOXact_GUC(true, level);
	return text + strspn(text, " ");
}

/* Moves every column to the first table, where a one-table deparse context looks. */
static bool
renumber_columns(Node *node, void *unused)
{
	if (node != NULL && IsA(node, Var))
	{
		Var *var = (Var *) node;

		var->varno = 1;
		var->varnosyn = 1;
		var->varattnosyn = var->varattno;
	}
	return expression_tree_walker(node, renumber_columns, NULL);
}

char *
wide_deparse_expression(Expr *expr, Oid relid, const char *alias)
{
	Node *copy = (Node *) copyObject(expr);
	int level = print_constants_exactly();

	renumber_columns(copy, NULL);

	char *text = deparse_expression(copy, deparse_context_for(alias, relid), true, true);

	AtEOXact_GUC(true, level);
	return psprintf("(%s)", text);
}

bool
wide_is_immutable(Node *expr)
{
	return !checkExprHasSubLink(expr) &&
		   !contain_mutable_functions((Node *) expression_planner((Expr *) copyObject(expr)));
}

static bool
find_local_time(Node *node, void *found)
{
	static const Oid functions[] = {F_DATE_TIMESTAMPTZ,			  F_TIME_TIMESTAMPTZ,
									F_TIMESTAMP_TIMESTAMPTZ,	  F_DATE_TRUNC_TEXT_TIMESTAMPTZ,
									F_DATE_PART_TEXT_TIMESTAMPTZ, F_EXTRACT_TEXT_TIMESTAMPTZ};

	if (node != NULL && IsA(node, FuncExpr) && contain_var_clause(node))
		for (size_t i = 0; i < lengthof(functions); i++)
			if (((FuncExpr *) node)->funcid == functions[i])
			{
				*(FuncExpr **) found = (FuncExpr *) node;
				return true;
			}
	return expression_tree_walker(node, find_local_time, found);
}

const char *
wide_zone_dependence(Node *expr)
{
	FuncExpr *call = NULL;

	if (!find_local_time(expr, (void *) &call))
		return NULL;
	return psprintf(
		"%s is not immutable: it depends on the session's time zone.",
		list_length(call->args) == 1
			? psprintf("The cast of a timestamptz to %s", format_type_be(call->funcresulttype))
			: psprintf("Function %s of a timestamptz", get_func_name(call->funcid)));
}

static bool
find_parameter(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (IsA(node, Param))
		return ((Param *) node)->paramkind == PARAM_EXTERN;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, find_parameter, NULL, 0);
	return expression_tree_walker(node, find_parameter, NULL);
}

bool
wide_has_parameter(Node *node)
{
	return find_parameter(node, NULL);
}

Expr *
wide_unlabelled(Expr *expr)
{
	while (IsA(expr, RelabelType))
		expr = ((RelabelType *) expr)->arg;
	return expr;
}

bool
wide_same_expression(Expr *a, Expr *b)
{
	a = wide_unlabelled(a);
	b = wide_unlabelled(b);
	if (IsA(a, Var) && IsA(b, Var))
		return ((Var *) a)->varno == ((Var *) b)->varno &&
			   ((Var *) a)->varattno == ((Var *) b)->varattno;
	return equal(a, b);
}

List *
wide_conjuncts(Node *condition)
{
	List *parts = NIL;

	check_stack_depth();
	if (!is_andclause(condition))
		return condition == NULL ? NIL : list_make1(condition);
	foreach_ptr(Node, arg, ((BoolExpr *) condition)->args)
		parts = list_concat(parts, wide_conjuncts(arg));
	return parts;
}

bool
wide_is_declared_not_null(const Query *query, Expr *expr)
{
	const Var *column = (Var *) expr;

	if (!IsA(column, Var) || column->varlevelsup > 0 || column->varattno <= 0)
		return false;

	const RangeTblEntry *entry = rt_fetch(column->varno, query->rtable);

	if (entry->rtekind != RTE_RELATION)
		return false;

	Relation rel = relation_open(entry->relid, AccessShareLock);
	bool declared = wide_attribute_is_never_null(RelationGetDescr(rel), column->varattno - 1);

	relation_close(rel, NoLock);
	return declared;
}

bool
wide_demands_value(const Query *query, Expr *expr)
{
	foreach_ptr(NullTest, test, wide_conjuncts(query->jointree->quals))
		if (IsA(test, NullTest) && test->nulltesttype == IS_NOT_NULL &&
			wide_same_expression(test->arg, expr))
			return true;
	return false;
}

Bitmapset *
wide_tables_read(Node *expr)
{
	Bitmapset *tables = NULL;
	ListCell *cell;

	foreach(cell, pull_vars_of_level(expr, 0))
		tables = bms_add_member(tables, lfirst_node(Var, cell)->varno);
	return tables;
}

bool
wide_is_grouped(const Query *query)
{
	return query->hasAggs || query->groupClause != NIL || query->groupingSets != NIL ||
		   query->havingQual != NULL;
}

Oid
wide_only_relation(const Query *query)
{
	List *from = query->jointree->fromlist;

	if (list_length(from) != 1 || !IsA(linitial(from), RangeTblRef))
		return InvalidOid;

	const RangeTblEntry *entry = rt_fetch(linitial_node(RangeTblRef, from)->rtindex, query->rtable);

	return entry->rtekind == RTE_RELATION ? entry->relid : InvalidOid;
}

TargetEntry *
wide_add_target(Query *query, Expr *expr, char *name)
{
	TargetEntry *target = makeTargetEntry(expr, (AttrNumber) (list_length(query->targetList) + 1),
										  name, name == NULL);

	query->targetList = lappend(query->targetList, target);
	return target;
}

void
wide_add_column(Query *query, Expr *expr)
{
	wide_add_target(query, expr, psprintf("c%d", list_length(query->targetList) + 1));
}

Expr *
wide_null_test(Expr *expr, NullTestType type)
{
	NullTest *test = makeNode(NullTest);

	test->arg = expr;
	test->nulltesttype = type;
	test->location = -1;
	return (Expr *) test;
}

Expr *
wide_only_if(Expr *condition, Expr *value)
{
	CaseExpr *choice = makeNode(CaseExpr);
	CaseWhen *arm = makeNode(CaseWhen);

	arm->expr = condition;
	arm->result = value;
	choice->casetype = exprType((Node *) value);
	choice->casecollid = exprCollation((Node *) value);
	choice->args = list_make1(arm);
	choice->defresult = (Expr *) makeNullConst(choice->casetype, -1, choice->casecollid);
	choice->location = arm->location = -1;
	return (Expr *) choice;
}

SPIPlanPtr
wide_prepare(const char *sql, int nargs, Oid *types)
{
	MemoryContext caller = CurrentMemoryContext;
	SPIPlanPtr plan = SPI_prepare_cursor(sql, nargs, types, CURSOR_OPT_PARALLEL_OK);

	MemoryContextSwitchTo(caller);
	if (plan == NULL)
		elog(ERROR, "could not prepare \"%s\": %s", sql, SPI_result_code_string(SPI_result));
	return plan;
}

static bool
receive_row(TupleTableSlot *slot, DestReceiver *self)
{
	RowReceiver *receiver = (RowReceiver *) self;

	slot_getallattrs(slot);
	receiver->rows++;
	if (receiver->callback != NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(receiver->row_context);

		receiver->callback(receiver->arg, slot);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(receiver->row_context);
	}
	return true;
}

static void
start_receiving(DestReceiver *self, int operation, TupleDesc desc)
{
}

static void
stop_receiving(DestReceiver *self)
{
}

static void
destroy_receiver(DestReceiver *self)
{
	MemoryContextDelete(((RowReceiver *) self)->row_context);
	pfree(self);
}

DestReceiver *
wide_row_receiver(WideRowCallback callback, void *arg)
{
	RowReceiver *receiver = palloc(sizeof(RowReceiver));

	*receiver = (RowReceiver){
		.base = {receive_row, start_receiving, stop_receiving, destroy_receiver, DestTuplestore},
		.callback = callback,
		.arg = arg,
		.row_context = AllocSetContextCreate(CurrentMemoryContext, "wide_fdw query row",
											 ALLOCSET_DEFAULT_SIZES)};
	return &receiver->base;
}

uint64
wide_run_plan(SPIPlanPtr plan, ParamListInfo params, Snapshot snapshot, WideRowCallback callback,
			  void *arg)
{
	MemoryContext caller = CurrentMemoryContext;
	DestReceiver *receiver = wide_row_receiver(callback, arg);
	SPIExecuteOptions options = {.params = params, .read_only = true, .dest = receiver};

	/* A read-only execution takes the active snapshot as it is. */
	PushActiveSnapshot(snapshot);

	int status = SPI_execute_plan_extended(plan, &options);

	if (status < 0)
		elog(ERROR, "could not run a query: %s", SPI_result_code_string(status));
	PopActiveSnapshot();
	MemoryContextSwitchTo(caller);

	uint64 rows = ((RowReceiver *) receiver)->rows;

	receiver->rDestroy(receiver);
	return rows;
}
