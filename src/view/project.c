/*
 * project.c
 *	  The record that a row of the base has in a view.
 *
 * Cells outside the view's key are copied as they are, with their times and
 * expiries.  Only the columns that the key and the filter read, the "inputs",
 * become Datums.  The record ends with the base's row, or at the first expiry
 * of an input that takes the row out of the view.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/syscache.h"

#include "src/store/clock.h"
#include "src/view/owner.h"
#include "src/view/project.h"

/* A view's record has, besides its columns, a marker and perhaps a deadline. */
#define HIDDEN_CELLS 2

struct WideProjector
{
	const WideView *view;
	Relation rel;
	const WideTable *table;
	const WideTable *base;
	bool reads_statics;
	bool runs_user_code;
	Bitmapset *timed;

	/*
	 * What had expired when the view was last built never entered it, and counts
	 * as null: the view's expressions may fail on such a value.
	 */
	int64 since;

	int ninputs; /* of those that are not in the base's key */
	AttrNumber *inputs;
	int64 *expiries; /* of the inputs' cells in the row at hand */

	TupleTableSlot *slot; /* the inputs, in their places in a row of the base */
	WideRowSpace space;
	ExprContext *context;
	ExprState *filter;
	ExprState **keys; /* NULL for a plain column */

	Datum *values; /* the key, in its places in a row of the view */
	bool *nulls;
	StringInfoData key;
};

static bool
is_user_function(Oid function, void *context)
{
	HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for function %u", function);

	Form_pg_proc form = (Form_pg_proc) GETSTRUCT(tuple);
	bool compiled = form->prolang == INTERNALlanguageId || form->prolang == ClanguageId;
	bool harmless = compiled && form->provolatile == PROVOLATILE_IMMUTABLE;

	ReleaseSysCache(tuple);
	return !harmless;
}

/* False only if it cannot matter who evaluates the expression. */
static bool
may_run_user_code(Node *node, void *context)
{
	if (node == NULL)
		return false;
	switch (nodeTag(node))
	{
		case T_List:
		case T_Var:
		case T_Const:
		case T_FuncExpr:
		case T_OpExpr:
		case T_ScalarArrayOpExpr:
		case T_BoolExpr:
		case T_NullTest:
		case T_BooleanTest:
		case T_CoalesceExpr:
		case T_RelabelType:
		case T_CoerceViaIO:
			return check_functions_in_node(node, is_user_function, NULL) ||
				   expression_tree_walker(node, may_run_user_code, NULL);
		default:
			return true;
	}
}

static void
find_inputs(WideProjector *projector)
{
	const WideView *view = projector->view;
	Bitmapset *read = NULL;

	pull_varattnos((Node *) view->keys, 1, &read);
	pull_varattnos((Node *) view->filter, 1, &read);
	projector->inputs = palloc(sizeof(AttrNumber) * view->base_natts);
	projector->expiries = palloc(sizeof(int64) * view->base_natts);

	for (AttrNumber attnum = 1; attnum <= view->base_natts; attnum++)
	{
		const WideColumn *column = &projector->base->columns[attnum - 1];
		bool is_read = bms_is_member(attnum - FirstLowInvalidHeapAttributeNumber, read);

		if (is_read && column->key_index < 0)
			projector->inputs[projector->ninputs++] = attnum;
		if (column->is_static && (is_read || view->column_of[attnum - 1]))
			projector->reads_statics = true;
	}

	/* Setting a static to what it was would otherwise rewrite its whole partition. */
	for (int i = 0; i < view->natts; i++)
		if (projector->table->columns[i].key_index < 0 &&
			!projector->base->columns[castNode(Var, view->exprs[i])->varattno - 1].is_static)
			projector->timed = bms_add_member(projector->timed, i + 1);
}

static void
compile(WideProjector *projector)
{
	const WideView *view = projector->view;
	List *exprs = list_make2(view->keys, view->filter);
	ListCell *cell;

	projector->keys = palloc0(sizeof(ExprState *) * list_length(view->keys));
	projector->runs_user_code = may_run_user_code((Node *) exprs, NULL);

	/* Compiling checks the right to execute each function. */
	Oid user;
	int security_context;

	GetUserIdAndSecContext(&user, &security_context);
	SetUserIdAndSecContext(view->owner, security_context | SECURITY_RESTRICTED_OPERATION);
	projector->filter = ExecInitQual(view->filter, NULL);
	foreach(cell, view->keys)
		if (!IsA(lfirst(cell), Var))
			projector->keys[foreach_current_index(cell)] = ExecInitExpr(lfirst(cell), NULL);
	SetUserIdAndSecContext(user, security_context);
}

WideProjector *
wide_projector_begin(const WideView *view, Relation rel, Relation base)
{
	WideProjector *projector = palloc0(sizeof(WideProjector));

	projector->view = view;
	projector->rel = rel;
	projector->table = wide_table(rel);
	projector->base = wide_table(base);
	projector->since = Min(view->refreshed, wide_now());
	find_inputs(projector);
	compile(projector);

	projector->slot = MakeSingleTupleTableSlot(RelationGetDescr(base), &TTSOpsVirtual);
	ExecStoreAllNullTuple(projector->slot);
	projector->space.context = CurrentMemoryContext;
	projector->context = CreateStandaloneExprContext();
	projector->context->ecxt_scantuple = projector->slot;

	projector->values = palloc0(sizeof(Datum) * view->natts);
	projector->nulls = palloc0(sizeof(bool) * view->natts);
	initStringInfo(&projector->key);
	return projector;
}

void
wide_projector_end(WideProjector *projector)
{
	FreeExprContext(projector->context, true);
	ExecDropSingleTupleTableSlot(projector->slot);
}

void
wide_projector_reset(WideProjector *projector)
{
	ResetExprContext(projector->context);
	wide_row_space_reset(&projector->space);
}

bool
wide_projector_reads_statics(const WideProjector *projector)
{
	return projector->reads_statics;
}

const Bitmapset *
wide_projector_timed_columns(const WideProjector *projector)
{
	return projector->timed;
}

static bool
has_value(const LsmCell *cell, int64 time)
{
	return cell != NULL && cell->kind > LSM_CELL_NULL && cell->expiry > time;
}

/* A column's cell, unless it is null. */
static const LsmCell *
value_cell(const WideProjector *projector, AttrNumber attnum, const LsmRecord *row,
		   const LsmRecord *statics)
{
	const LsmRecord *record = projector->base->columns[attnum - 1].is_static ? statics : row;
	const LsmCell *cell = record ? wide_record_cell(record, attnum) : NULL;

	return has_value(cell, projector->since) ? cell : NULL;
}

static void
load_inputs(WideProjector *projector, const LsmRecord *row, const LsmRecord *statics)
{
	const WideTable *base = projector->base;
	Datum *values = projector->slot->tts_values;
	bool *nulls = projector->slot->tts_isnull;
	const uint8 *at = row->key.data + LSM_TOKEN_SIZE;

	for (int i = 0; i < base->nkeys; i++)
	{
		const WideKeyColumn *column = &base->keys[i];
		int index = column->attnum - 1;
		const LsmCell *exact =
			wide_key_may_be_lossy(column) ? wide_record_cell(row, column->attnum) : NULL;

		values[index] = wide_key_read(column, &at, row->key.data + row->key.len);
		nulls[index] = false;
		if (has_value(exact, PG_INT64_MIN))
			values[index] = wide_cell_get(exact, &base->columns[index].type, &projector->space);
	}

	for (int i = 0; i < projector->ninputs; i++)
	{
		int index = projector->inputs[i] - 1;
		const LsmCell *cell = value_cell(projector, projector->inputs[i], row, statics);

		nulls[index] = cell == NULL;
		projector->expiries[i] = cell ? cell->expiry : LSM_NEVER;
		if (cell)
			values[index] = wide_cell_get(cell, &base->columns[index].type, &projector->space);
	}
}

/* Sets the values of the view's key from the inputs.  False if the row is left out. */
static bool
evaluate(WideProjector *projector)
{
	if (!ExecQual(projector->filter, projector->context))
		return false;

	for (int i = 0; i < projector->table->nkeys; i++)
	{
		int index = projector->table->keys[i].attnum - 1;
		bool isnull;

		if (projector->keys[i])
			projector->values[index] =
				ExecEvalExpr(projector->keys[i], projector->context, &isnull);
		else
		{
			int input = ((const Var *) projector->view->exprs[index])->varattno - 1;

			projector->values[index] = projector->slot->tts_values[input];
			isnull = projector->slot->tts_isnull[input];
		}
		if (isnull)
			return false;
	}
	return true;
}

/* The row's key in the view, good until the next call; its bytes are NULL if it has none. */
static WideKey
view_key(WideProjector *projector)
{
	bool included;

	if (projector->runs_user_code)
	{
		WideSavedRole caller = wide_become_owner(projector->view->owner);

		included = evaluate(projector);
		wide_leave_owner(caller);
	}
	else
		included = evaluate(projector);

	if (!included)
		return (WideKey){0};
	return wide_row_key(projector->rel, projector->table, projector->values, projector->nulls,
						&projector->key);
}

/* Lets the inputs expire in turn, to see when the row ceases to have this key. */
static int64
find_deadline(WideProjector *projector, LsmSlice key, int64 row_expiry)
{
	for (;;)
	{
		int64 next = row_expiry;

		for (int i = 0; i < projector->ninputs; i++)
			next = Min(next, projector->expiries[i]);
		if (next == row_expiry)
			return row_expiry;

		for (int i = 0; i < projector->ninputs; i++)
			if (projector->expiries[i] == next)
			{
				projector->slot->tts_isnull[projector->inputs[i] - 1] = true;
				projector->expiries[i] = LSM_NEVER;
			}

		LsmSlice later = view_key(projector).bytes;

		if (later.data == NULL || wide_compare_keys(later, key) != 0)
			return next;
	}
}

static LsmCell *
add_cell(LsmRecord *record, int column)
{
	LsmCell *cell = &record->cells[record->ncells++];

	*cell = (LsmCell){
		.column = column, .kind = LSM_CELL_NULL, .time = record->time, .expiry = record->expiry};
	return cell;
}

static void
fill_cells(WideProjector *projector, LsmRecord *record, const LsmRecord *row,
		   const LsmRecord *statics)
{
	const WideTable *table = projector->table;
	bool outlived = false;

	add_cell(record, WIDE_CELL_MARKER);
	for (int i = 0; i < table->natts; i++)
	{
		const WideColumn *column = &table->columns[i];

		if (column->key_index >= 0)
		{
			if (wide_key_is_lossy(&table->keys[column->key_index], projector->values[i]))
				wide_cell_set(add_cell(record, i + 1), &column->type, projector->values[i]);
			continue;
		}

		AttrNumber attnum = ((const Var *) projector->view->exprs[i])->varattno;
		const LsmCell *original = value_cell(projector, attnum, row, statics);

		if (original)
		{
			LsmCell *copy = &record->cells[record->ncells++];

			*copy = *original;
			copy->column = i + 1;
			copy->dated = false;
			outlived |= copy->expiry > record->expiry;
		}
	}
	if (outlived)
		add_cell(record, WIDE_CELL_DEADLINE);
}

static const LsmRecord *
project(WideProjector *projector, const LsmRecord *row, const LsmRecord *statics)
{
	load_inputs(projector, row, statics);

	WideKey key = view_key(projector);

	if (key.bytes.data == NULL)
		return NULL;

	Size cells_size = sizeof(LsmCell) * (projector->table->natts + HIDDEN_CELLS);
	LsmRecord *record = palloc(sizeof(LsmRecord) + cells_size + key.bytes.len);
	LsmCell *cells = (LsmCell *) (record + 1);

	*record = (LsmRecord){
		.key = {memcpy((char *) cells + cells_size, key.bytes.data, key.bytes.len), key.bytes.len},
		.partition_len = key.partition_len,
		.kind = LSM_PUT,
		.time = row->time,
		.expiry = row->expiry,
		.cells = cells};

	int64 first_expiry = LSM_NEVER;

	for (int i = 0; i < projector->ninputs; i++)
		first_expiry = Min(first_expiry, projector->expiries[i]);
	if (first_expiry < row->expiry)
	{
		/* The search overwrites the values of the key, which the cells may need. */
		Datum *values = projector->values;

		projector->values = palloc(sizeof(Datum) * projector->table->natts);
		record->expiry = find_deadline(projector, record->key, row->expiry);
		projector->values = values;
	}
	fill_cells(projector, record, row, statics);
	return record;
}

const LsmRecord *
wide_project(WideProjector *projector, const LsmRecord *row, const LsmRecord *statics)
{
	int64 since = projector->since;

	if (!wide_record_is_live(row, since))
		return NULL;

	MemoryContext caller = MemoryContextSwitchTo(projector->context->ecxt_per_tuple_memory);
	const LsmRecord *record =
		project(projector, row, wide_record_is_live(statics, since) ? statics : NULL);

	MemoryContextSwitchTo(caller);
	return record;
}

/* The next cell, from *index on, that has a value at the time. */
static const LsmCell *
next_value(const LsmRecord *record, int *index, int64 time)
{
	while (*index < record->ncells)
	{
		const LsmCell *cell = &record->cells[(*index)++];

		if (has_value(cell, time))
			return cell;
	}
	return NULL;
}

bool
wide_same_row(const LsmRecord *a, const LsmRecord *b, int64 from, const Bitmapset *timed)
{
	if (a->expiry != b->expiry)
		return false;

	for (int i = 0, j = 0;;)
	{
		const LsmCell *x = next_value(a, &i, from);
		const LsmCell *y = next_value(b, &j, from);

		if (x == NULL || y == NULL)
			return x == y;
		if (x->column != y->column || x->kind != y->kind ||
			Min(x->expiry, a->expiry) != Min(y->expiry, b->expiry) ||
			(x->time != y->time && bms_is_member(x->column, timed)))
			return false;
		if (x->kind == LSM_CELL_BYTES
				? x->len != y->len || (x->len > 0 && memcmp(x->bytes, y->bytes, x->len) != 0)
				: x->word != y->word)
			return false;
	}
}
