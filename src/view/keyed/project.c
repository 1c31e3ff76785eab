/*
 * project.c
 *	  The records that a row of the base has in a view.
 *
 * Cells outside the view's key are copied as they are, with their times and
 * expiries.  Only the columns that the key and the filter read, the "inputs",
 * become Datums.
 *
 * Expiry writes nothing, yet that of an input, or of one of its elements, can take
 * the row out of the view, bring it in, or give it another key.  So a row has a record
 * for each key that it will ever have, and each says when it is born and when it ends.
 *
 * A key with a set-returning call gives a row many keys at once.  Elements that
 * are equal share a record.  The expiry of an element starts no new period if the
 * view reads its collection only element by element: see separable.h.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"

#include "src/catalog/owner.h"
#include "src/compat.h"
#include "src/types/clock.h"
#include "src/view/keyed/elements.h"
#include "src/view/keyed/project.h"
#include "src/view/keyed/separable.h"

/* A view's record has, besides its columns, a marker and perhaps a birth and a deadline. */
#define HIDDEN_CELLS 3

/* All the records of a row are in memory at once. */
#define MAX_ELEMENTS 100000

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
	AttrNumber separable;
	const LsmCell *uneven; /* its cell as last loaded, if the elements expire at different times */

	TupleTableSlot *slot; /* the inputs, in their places in a row of the base */
	WideRowSpace space;
	ExprContext *context;
	MemoryContext later_memory; /* takes the place of its own for each period but the first */
	ExprState *filter;
	WideElements *elements;
	ExprState **keys; /* NULL for a plain column */

	Datum *values; /* the key, in its places in a row of the view */
	bool *nulls;
	StringInfoData key;
};

/* A row of the base between two expiries of its inputs. */
typedef struct Period
{
	WideProjector *projector;
	const LsmRecord *row;
	const LsmRecord *statics;
	int64 start;
	int64 end;
	int64 until; /* for the records that are being made */
	int nelements;
	List *records; /* of WideViewRow, each born at the start */
} Period;

static void
find_inputs(WideProjector *projector)
{
	const WideView *view = projector->view;
	Bitmapset *read = NULL;

	pull_varattnos((Node *) view->keys, 1, &read);
	pull_varattnos((Node *) view->filter, 1, &read);
	projector->separable = wide_separable_column(view);
	projector->inputs = palloc(sizeof(AttrNumber) * view->base_natts);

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
	List *keys = view->keys;
	ListCell *cell;

	projector->keys = palloc0(sizeof(ExprState *) * list_length(view->keys));
	projector->runs_user_code = wide_may_run_user_code((Node *) exprs);

	/* Compiling checks the right to execute each function. */
	Oid user;
	int security_context;

	GetUserIdAndSecContext(&user, &security_context);
	SetUserIdAndSecContext(view->owner, security_context | SECURITY_RESTRICTED_OPERATION);
	projector->filter = ExecInitQual(view->filter, NULL);
	projector->elements = wide_elements_begin(&keys, projector->context);
	foreach(cell, keys)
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

	projector->slot = MakeSingleTupleTableSlot(RelationGetDescr(base), &TTSOpsVirtual);
	ExecStoreAllNullTuple(projector->slot);
	projector->space.context = CurrentMemoryContext;
	projector->context = CreateStandaloneExprContext();
	projector->context->ecxt_scantuple = projector->slot;
	projector->later_memory =
		AllocSetContextCreate(CurrentMemoryContext, "wide view period", ALLOCSET_DEFAULT_SIZES);
	compile(projector);

	projector->values = palloc0(sizeof(Datum) * view->natts);
	projector->nulls = palloc0(sizeof(bool) * view->natts);
	initStringInfo(&projector->key);
	return projector;
}

void
wide_projector_end(WideProjector *projector)
{
	FreeExprContext(projector->context, true);
	MemoryContextDelete(projector->later_memory);
	ExecDropSingleTupleTableSlot(projector->slot);
}

void
wide_projector_reset(WideProjector *projector)
{
	ResetExprContext(projector->context);
	wide_row_space_reset(&projector->space);
}

Bitmapset *
wide_projector_sole_inputs(const WideProjector *projector)
{
	Bitmapset *attnums = NULL;

	/* Only a whole record of a copy shows whether it was born. */
	if (projector->table->nkeys < projector->table->natts || projector->base->is_view)
		return NULL;
	for (int i = 0; i < projector->base->nkeys; i++)
		attnums = bms_add_member(attnums, projector->base->keys[i].attnum);
	for (int i = 0; i < projector->ninputs; i++)
		attnums = bms_add_member(attnums, projector->inputs[i]);
	return attnums;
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

/* A column's cell, unless it is null. */
static const LsmCell *
value_cell(const WideProjector *projector, AttrNumber attnum, const LsmRecord *row,
		   const LsmRecord *statics)
{
	const LsmRecord *record = projector->base->columns[attnum - 1].is_static ? statics : row;
	const LsmCell *cell = record ? wide_record_cell(record, attnum) : NULL;

	return wide_cell_has_value(cell, projector->since) ? cell : NULL;
}

/* Loads them as they are at a time, and returns when the first of them changes or the row ends. */
static int64
load_inputs(WideProjector *projector, const LsmRecord *row, const LsmRecord *statics, int64 time)
{
	int64 now = Max(time, projector->since);
	int64 next = row->expiry;
	const WideTable *base = projector->base;
	Datum *values = projector->slot->tts_values;
	bool *nulls = projector->slot->tts_isnull;
	const uint8 *at = row->key.data + LSM_TOKEN_SIZE;

	wide_row_space_reset(&projector->space);
	projector->space.now = now;
	projector->uneven = NULL;
	for (int i = 0; i < base->nkeys; i++)
	{
		const WideKeyColumn *column = &base->keys[i];
		int index = column->attnum - 1;
		const LsmCell *exact =
			wide_key_may_be_lossy(column) ? wide_record_cell(row, column->attnum) : NULL;

		values[index] = wide_key_read(column, &at, row->key.data + row->key.len);
		nulls[index] = false;
		if (wide_cell_has_value(exact, PG_INT64_MIN))
			values[index] = wide_cell_get(exact, &base->columns[index].type, &projector->space);
	}

	for (int i = 0; i < projector->ninputs; i++)
	{
		int index = projector->inputs[i] - 1;
		const LsmCell *cell = value_cell(projector, projector->inputs[i], row, statics);

		nulls[index] = !wide_cell_has_value(cell, now);
		if (nulls[index])
			continue;

		int64 change = wide_cell_next_expiry(cell, &base->columns[index].type, now);

		if (projector->inputs[i] == projector->separable && change < cell->expiry)
		{
			projector->uneven = cell;
			change = cell->expiry;
		}
		values[index] = wide_cell_get(cell, &base->columns[index].type, &projector->space);
		next = Min(next, change);
	}
	return next;
}

/* Sets the values of the view's key from the inputs and the element.  False if one is null. */
static bool
evaluate(WideProjector *projector)
{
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

static void
fill_cells(WideProjector *projector, LsmRecord *record, const LsmRecord *row,
		   const LsmRecord *statics)
{
	const WideTable *table = projector->table;

	wide_add_cell(record, WIDE_CELL_MARKER);
	for (int i = 0; i < table->natts; i++)
	{
		const WideColumn *column = &table->columns[i];

		if (column->key_index >= 0)
		{
			Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(projector->rel), i);

			/* An element lasts only until the next. */
			if (wide_key_is_lossy(&table->keys[column->key_index], projector->values[i]))
				wide_cell_set(
					wide_add_cell(record, i + 1), &column->type,
					datumCopy(projector->values[i], attribute->attbyval, attribute->attlen));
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
		}
	}
}

/* A record under the key that was last worked out, from birth until the row ends. */
static WideViewRow *
make_row(WideProjector *projector, WideKey key, const LsmRecord *row, const LsmRecord *statics,
		 int64 birth)
{
	Size cells_size = sizeof(LsmCell) * (projector->table->natts + HIDDEN_CELLS);
	WideViewRow *made = palloc(sizeof(WideViewRow) + cells_size + key.bytes.len);
	LsmCell *cells = (LsmCell *) (made + 1);

	made->next = NULL;
	made->ended = false;
	made->record = (LsmRecord){
		.key = {memcpy((char *) cells + cells_size, key.bytes.data, key.bytes.len), key.bytes.len},
		.partition_len = key.partition_len,
		.kind = LSM_PUT,
		.time = row->time,
		.expiry = row->expiry,
		.cells = cells};
	fill_cells(projector, &made->record, row, statics);
	if (birth != PG_INT64_MIN)
		wide_add_cell(&made->record, WIDE_CELL_BIRTH)->expiry = birth;
	return made;
}

static void
add_element(void *arg)
{
	Period *period = arg;
	WideProjector *projector = period->projector;

	if (++period->nelements > MAX_ELEMENTS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("row has too many elements for wide view \"%s\"",
					   RelationGetRelationName(projector->rel)),
				errdetail("A row may have at most %d.", MAX_ELEMENTS));
	if (!evaluate(projector))
		return;

	WideKey key = wide_row_key(projector->rel, projector->table, projector->values,
							   projector->nulls, &projector->key);

	WideViewRow *made = make_row(projector, key, period->row, period->statics, period->start);

	made->until = period->until;
	period->records = lappend(period->records, made);
}

static void
add_elements_by_expiry(WideProjector *projector, Period *period)
{
	int index = projector->separable - 1;
	const WideCellType *type = &projector->base->columns[index].type;
	WideCompound whole = wide_compound_get(projector->uneven, type, projector->space.now);

	foreach_ptr(WidePiece, piece, wide_split_by_expiry(whole, type))
	{
		projector->slot->tts_values[index] = piece->value;
		period->until = piece->expiry < period->end ? piece->expiry : LSM_NEVER;
		wide_for_each_element(projector->elements, add_element, period);
	}
}

/* The records that the inputs now give. */
static List *
present_records(WideProjector *projector, const LsmRecord *row, const LsmRecord *statics,
				int64 start, int64 end)
{
	Period period = {.projector = projector,
					 .row = row,
					 .statics = statics,
					 .start = start,
					 .end = end,
					 .until = LSM_NEVER};
	WideSavedRole caller = {0};

	if (projector->runs_user_code)
		caller = wide_become_owner(projector->view->owner);
	if (ExecQual(projector->filter, projector->context))
	{
		if (projector->uneven != NULL)
			add_elements_by_expiry(projector, &period);
		else
			wide_for_each_element(projector->elements, add_element, &period);
	}
	if (projector->runs_user_code)
		wide_leave_owner(caller);

	return period.records;
}

/* A row may have as many periods as elements, so what each needs is freed after it. */
static int64
add_later_period(WideProjector *projector, const LsmRecord *row, const LsmRecord *statics,
				 WideViewRow **first, int64 time)
{
	MemoryContext caller = MemoryContextSwitchTo(projector->later_memory);

	CHECK_FOR_INTERRUPTS();
	projector->context->ecxt_per_tuple_memory = projector->later_memory;

	int64 next = load_inputs(projector, row, statics, time);
	List *present = present_records(projector, row, statics, time, next);

	projector->context->ecxt_per_tuple_memory = caller;
	MemoryContextSwitchTo(caller);
	wide_merge_period(projector->rel, first, present, time);
	MemoryContextReset(projector->later_memory);
	return next;
}

static const WideViewRow *
project(WideProjector *projector, const LsmRecord *row, const LsmRecord *statics)
{
	WideViewRow *first = NULL;
	int64 time = load_inputs(projector, row, statics, PG_INT64_MIN);

	wide_merge_period(projector->rel, &first,
					  present_records(projector, row, statics, PG_INT64_MIN, time), PG_INT64_MIN);
	while (time < row->expiry)
		time = add_later_period(projector, row, statics, &first, time);
	wide_merge_period(projector->rel, &first, NIL, row->expiry);
	return first;
}

const WideViewRow *
wide_project(WideProjector *projector, const LsmRecord *row, const LsmRecord *statics)
{
	int64 since = projector->since;

	/* A group that HAVING rejects is stored, but never born. */
	if (!wide_record_is_live(row, since) ||
		(projector->base->is_view && wide_birth(row, since) == LSM_NEVER))
		return NULL;

	MemoryContext caller = MemoryContextSwitchTo(projector->context->ecxt_per_tuple_memory);
	const WideViewRow *rows =
		project(projector, row, wide_record_is_live(statics, since) ? statics : NULL);

	MemoryContextSwitchTo(caller);
	return rows;
}
