/*
 * projection.c
 *	  Expressions over the rows of one table, and over those that they name, evaluated with no plan.
 *
 * The columns that they read, their fields, are gathered from each table into one row.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/relscan.h"
#include "access/table.h"
#include "access/tableam.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/view/rows/lookup.h"
#include "src/view/rows/projection.h"

struct WideProjection
{
	const WideJoinTable *table;
	List *lookups;
	List *fields; /* Vars of the join */
	TupleDesc fields_desc;

	/* These are over the fields. */
	List *values; /* the expressions, and then the arguments of each lookup */
	List *filter; /* implicitly ANDed */
	TupleDesc result;
};

typedef struct WideSource
{
	Relation rel;
	TupleTableSlot *slot;
	AttrNumber *attnums; /* by field, or 0 for that of another table */
	IndexScanDesc scan;
	ScanKey keys;
	int first_argument; /* among the values */
} WideSource;

/* ---- Preparing ---- */

static Node *
with_generated_columns(Node *expr, const WideJoinTable *table)
{
	Relation rel = table_open(table->relid, AccessShareLock);

	expr = expand_generated_columns_in_expr(expr, rel, table->rti);
	table_close(rel, NoLock);
	return expr;
}

static Node *
refer_to_fields(Node *node, void *arg)
{
	List **fields = arg;
	int position = 0;

	if (node == NULL || !IsA(node, Var))
		return expression_tree_mutator(node, refer_to_fields, arg);
	*fields = list_append_unique(*fields, node);
	while (!equal(list_nth(*fields, position), node))
		position++;
	return (Node *) makeVar(1, (AttrNumber) (position + 1), exprType(node), exprTypmod(node),
							exprCollation(node), 0);
}

static Node *
over_fields(WideProjection *projection, Node *expr)
{
	expr = with_generated_columns(expr, projection->table);
	foreach_ptr(const WideLookup, lookup, projection->lookups)
		expr = with_generated_columns(expr, lookup->table);
	return refer_to_fields((Node *) expression_planner((Expr *) expr), &projection->fields);
}

/* As in a plan, a condition on one table may be what keeps one on several from failing. */
static List *
simplest_first(List *conditions)
{
	List *simple = NIL;

	foreach_ptr(Node, condition, conditions)
		if (bms_membership(wide_tables_read(condition)) != BMS_MULTIPLE)
			simple = lappend(simple, condition);
	return list_concat(simple, list_difference_ptr(conditions, simple));
}

WideProjection *
wide_projection(const WideJoinTable *table, List *lookups, List *expressions, List *conditions)
{
	WideProjection *projection = palloc(sizeof(WideProjection));

	*projection = (WideProjection){
		.table = table, .lookups = lookups, .result = ExecTypeFromExprList(expressions)};
	foreach_ptr(const WideLookup, lookup, lookups)
	{
		expressions = list_concat_copy(expressions, lookup->arguments);
		conditions = list_difference_ptr(conditions, lookup->conditions);
	}
	projection->values = (List *) over_fields(projection, (Node *) expressions);
	projection->filter = make_ands_implicit(
		(Expr *) over_fields(projection, (Node *) make_ands_explicit(simplest_first(conditions))));
	projection->fields_desc = ExecTypeFromExprList(projection->fields);
	return projection;
}

/* ---- Beginning and ending ---- */

static WideSource
source_of(const WideProjection *projection, const WideJoinTable *table, Relation rel,
		  TupleTableSlot *slot)
{
	AttrNumber *attnums = palloc(list_length(projection->fields) * sizeof(AttrNumber));

	for (int i = 0; i < list_length(projection->fields); i++)
	{
		const Var *field = list_nth(projection->fields, i);

		if (field->varno != (int) table->rti)
			attnums[i] = InvalidAttrNumber;
		else if (field->varattno < 0 || RelationGetRelid(rel) == table->relid)
			attnums[i] = field->varattno;
		else
			attnums[i] = get_attnum(RelationGetRelid(rel),
									get_attname(table->relid, field->varattno, false));
	}
	return (WideSource){.rel = rel, .slot = slot, .attnums = attnums};
}

static WideSource
begin_lookup(const WideProjection *projection, const WideLookup *lookup, Snapshot snapshot)
{
	Relation rel = table_open(lookup->table->relid, AccessShareLock);
	WideSource source = source_of(projection, lookup->table, rel, table_slot_create(rel, NULL));
	int nkeys = list_length(lookup->arguments);

	source.scan =
		index_beginscan(rel, index_open(lookup->index, AccessShareLock), snapshot, NULL, nkeys, 0);
	source.keys =
		memcpy(palloc(nkeys * sizeof(ScanKeyData)), lookup->keys, nkeys * sizeof(ScanKeyData));
	return source;
}

static TupleTableSlot *
make_row(TupleDesc desc)
{
	return ExecStoreAllNullTuple(MakeSingleTupleTableSlot(desc, &TTSOpsVirtual));
}

WideProjecting
wide_projecting_begin(const WideProjection *projection, Relation rel, TupleTableSlot *slot,
					  Snapshot snapshot)
{
	WideProjecting projecting = {
		.projection = projection,
		.sources = palloc((1 + list_length(projection->lookups)) * sizeof(WideSource)),
		.context = CreateStandaloneExprContext(),
		.values = palloc(list_length(projection->values) * sizeof(ExprState *)),
		.filter = ExecInitQual(projection->filter, NULL),
		.input = slot,
		.output = make_row(projection->result)};
	WideSource *source = projecting.sources;
	int count = 0;

	projecting.context->ecxt_scantuple = make_row(projection->fields_desc);
	foreach_ptr(Expr, value, projection->values)
		projecting.values[count++] =
			IsA(value, Var) || IsA(value, Const) ? NULL : ExecInitExpr(value, NULL);

	*source = source_of(projection, projection->table, rel, slot);
	count = projection->result->natts;
	foreach_ptr(const WideLookup, lookup, projection->lookups)
	{
		*++source = begin_lookup(projection, lookup, snapshot);
		source->first_argument = count;
		count += list_length(lookup->arguments);
	}
	return projecting;
}

void
wide_projecting_end(WideProjecting *projecting)
{
	for (int i = list_length(projecting->projection->lookups); i > 0; i--)
	{
		const WideSource *source = &projecting->sources[i];
		Relation index = source->scan->indexRelation;

		ExecDropSingleTupleTableSlot(source->slot);
		index_endscan(source->scan);
		index_close(index, NoLock);
		table_close(source->rel, NoLock);
	}
	ExecDropSingleTupleTableSlot(projecting->input);
	FreeExprContext(projecting->context, true);
}

/* ---- One row ---- */

static void
gather_fields(const WideSource *source, TupleTableSlot *fields)
{
	for (int i = 0; i < fields->tts_nvalid; i++)
		if (source->attnums[i] > 0)
			fields->tts_values[i] =
				slot_getattr(source->slot, source->attnums[i], &fields->tts_isnull[i]);
		else if (source->attnums[i] < 0)
			fields->tts_values[i] =
				slot_getsysattr(source->slot, source->attnums[i], &fields->tts_isnull[i]);
}

static Datum
evaluate(const WideProjecting *projecting, int index, bool *isnull)
{
	const Node *value = list_nth(projecting->projection->values, index);

	if (IsA(value, Var))
		return slot_getattr(projecting->context->ecxt_scantuple, ((const Var *) value)->varattno,
							isnull);
	if (!IsA(value, Const))
		return ExecEvalExprSwitchContext(projecting->values[index], projecting->context, isnull);
	*isnull = ((const Const *) value)->constisnull;
	return ((const Const *) value)->constvalue;
}

static void
hand_on(const WideProjecting *projecting, WideRowCallback callback, void *arg)
{
	MemoryContext caller = MemoryContextSwitchTo(projecting->context->ecxt_per_tuple_memory);
	TupleTableSlot *output = projecting->output;

	if (ExecQual(projecting->filter, projecting->context))
	{
		for (int i = 0; i < output->tts_nvalid; i++)
			output->tts_values[i] = evaluate(projecting, i, &output->tts_isnull[i]);
		callback(arg, output);
	}
	MemoryContextSwitchTo(caller);
}

/* So many lookups have found a row.  Even a unique index may give two, in mid-transaction. */
static void
join_from(const WideProjecting *projecting, int found, WideRowCallback callback, void *arg)
{
	gather_fields(&projecting->sources[found], projecting->context->ecxt_scantuple);
	if (found == list_length(projecting->projection->lookups))
	{
		hand_on(projecting, callback, arg);
		return;
	}

	const WideSource *next = &projecting->sources[found + 1];

	for (int i = 0; i < next->scan->numberOfKeys; i++)
	{
		bool isnull;

		next->keys[i].sk_argument = evaluate(projecting, next->first_argument + i, &isnull);
		if (isnull)
			return;
	}
	index_rescan(next->scan, next->keys, next->scan->numberOfKeys, NULL, 0);
	while (index_getnext_slot(next->scan, ForwardScanDirection, next->slot))
		join_from(projecting, found + 1, callback, arg);
}

void
wide_projecting_row(WideProjecting *projecting, WideRowCallback callback, void *arg)
{
	CHECK_FOR_INTERRUPTS();
	join_from(projecting, 0, callback, arg);
	ResetExprContext(projecting->context);
}

/* ---- Sets of rows ---- */

static void
close_projecting(WideProjecting *projecting)
{
	wide_projecting_end(projecting);
	table_close(projecting->sources->rel, NoLock);
	pfree(projecting);
}

/* Each is open on one partition at a time. */
static WideProjecting *
open_projecting(WideFinder *finder, const WideProjection *projection, Oid relid)
{
	foreach_ptr(WideProjecting, open, finder->open)
	{
		if (open->projection != projection)
			continue;
		if (RelationGetRelid(open->sources->rel) == relid)
			return open;
		finder->open = list_delete_ptr(finder->open, open);
		close_projecting(open);
		break;
	}

	Relation rel = table_open(relid, AccessShareLock);
	WideProjecting *projecting = palloc(sizeof(WideProjecting));

	*projecting =
		wide_projecting_begin(projection, rel, table_slot_create(rel, NULL), finder->snapshot);
	finder->open = lappend(finder->open, projecting);
	return projecting;
}

void
wide_projection_run_on(const WideProjection *projection, WideCtids *set, WideFinder *finder,
					   WideRowCallback callback, void *arg)
{
	for (int first = 0, count; (count = wide_ctids_span(set, first)) > 0; first += count)
	{
		WideProjecting *projecting = open_projecting(finder, projection, set->items[first].relid);

		for (int i = 1; i <= list_length(projection->lookups); i++)
			projecting->sources[i].scan->xs_snapshot = finder->snapshot;
		for (int i = first; i < first + count; i++)
			if (table_tuple_fetch_row_version(projecting->sources->rel, &set->items[i].place,
											  finder->snapshot, projecting->input))
				wide_projecting_row(projecting, callback, arg);

		/* The caller may go on to wait for a lock, and a pin would hold up vacuum. */
		ExecClearTuple(projecting->input);
	}
}

void
wide_finder_end(WideFinder *finder)
{
	foreach_ptr(WideProjecting, open, finder->open)
		close_projecting(open);
}
