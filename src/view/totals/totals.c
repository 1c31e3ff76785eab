/*
 * totals.c
 *	  The records of a grouped copy, and what each row of its join contributes to one.
 *
 * The cells from FIRST_CELL on hold these fields:
 *
 *	 the grouping's values
 *	 the input of each aggregate	only in a contribution
 *	 the number of rows				only in a group, as is the rest
 *	 the state of each aggregate
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/types/clock.h"
#include "src/view/totals/fold.h"
#include "src/view/totals/totals.h"
#include "src/view/keyed/record.h"

#define FIRST_CELL (MaxHeapAttributeNumber + 1)

StaticAssertDecl(FIRST_CELL + WIDE_MAX_GROUP_VALUES + (1 + WIDE_STATE_SIZE) * WIDE_MAX_AGGREGATES <
					 WIDE_CELL_BIRTH,
				 "the fields of a group must have cells of their own");

struct WideTotalsRules
{
	int nvalues;
	int nequalities;
	FmgrInfo *equalities;
	int naggregates;
	WideFold *aggregates;

	int nfields;
	int rows_field;
	TupleDesc fields;
	WideCellType *cell_types;

	TupleDesc parts; /* the values, and then the aggregates' results */
	List *columns;	 /* over those, as is having */
	Expr *having;
};

struct WideTotals
{
	WideTotalsRules *rules;
	WideRowSink sink;
	ExprContext *context; /* its row is the parts, and its memory lasts for one step */
	ExprState **columns;  /* NULL for one that is just a part */
	ExprState *having;
	TupleTableSlot *row; /* of the copy */

	MemoryContext memory; /* of the group */
	NullableDatum *fields;
	bool astray; /* a row did not belong */
	bool hidden; /* HAVING rejects it */
	const LsmRecord *record;
};

static void
describe_field(TupleDesc desc, int index, Oid type, Oid collation)
{
	TupleDescInitEntry(desc, (AttrNumber) (index + 1), NULL, type, -1, 0);
	TupleDescInitEntryCollation(desc, (AttrNumber) (index + 1), collation);
}

static int
state_field(const WideTotalsRules *rules, int aggregate)
{
	return rules->rows_field + 1 + aggregate * WIDE_STATE_SIZE;
}

static void
describe_fields(WideTotalsRules *rules, const WideGrouped *grouping)
{
	rules->rows_field = rules->nvalues + rules->naggregates;
	rules->nfields = state_field(rules, rules->naggregates);
	rules->fields = CreateTemplateTupleDesc(rules->nfields);
	rules->parts = CreateTemplateTupleDesc(rules->rows_field);
	for (int i = 0; i < rules->rows_field; i++)
	{
		Node *field = (Node *) list_nth_node(TargetEntry, grouping->rows->targetList, i)->expr;
		Node *part =
			i < rules->nvalues ? field : list_nth(grouping->aggregates, i - rules->nvalues);

		describe_field(rules->fields, i, exprType(field), exprCollation(field));
		describe_field(rules->parts, i, exprType(part), exprCollation(part));
	}
	describe_field(rules->fields, rules->rows_field, INT8OID, InvalidOid);
	for (int i = 0; i < rules->naggregates; i++)
	{
		Oid types[WIDE_STATE_SIZE];

		wide_fold_define(&rules->aggregates[i], list_nth(grouping->aggregates, i), types);
		for (int j = 0; j < WIDE_STATE_SIZE; j++)
			describe_field(rules->fields, state_field(rules, i) + j, types[j], InvalidOid);
	}
	rules->cell_types = palloc(rules->nfields * sizeof(WideCellType));
	for (int i = 0; i < rules->nfields; i++)
		rules->cell_types[i] = wide_cell_type(TupleDescAttr(rules->fields, i));
}

static void
check_key(const WideGrouped *grouping, Relation copy)
{
	const WideTable *table = wide_table(copy);

	for (int i = 0; i < table->nkeys; i++)
		if (wide_reads_aggregate(grouping, list_nth(grouping->columns, table->keys[i].attnum - 1)))
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot keep a copy in step that has the aggregate \"%s\" in its key",
					   get_attname(table->relid, table->keys[i].attnum, false)),
				errhint("Key the copy by the columns of GROUP BY, and order it by the aggregate "
						"with wide.create_view."));
}

WideTotalsRules *
wide_totals_rules(const WideGrouped *grouping, Relation copy)
{
	WideTotalsRules *rules = palloc0(sizeof(WideTotalsRules));

	check_key(grouping, copy);
	rules->nvalues = grouping->nvalues;
	rules->equalities = palloc(list_length(grouping->equalities) * sizeof(FmgrInfo));
	foreach_oid(equality, grouping->equalities)
		fmgr_info(get_opcode(equality), &rules->equalities[rules->nequalities++]);
	rules->naggregates = list_length(grouping->aggregates);
	rules->aggregates = palloc(rules->naggregates * sizeof(WideFold));
	describe_fields(rules, grouping);
	rules->columns = (List *) expression_planner((Expr *) grouping->columns);
	rules->having = expression_planner(grouping->having);
	return rules;
}

static void keep_record(void *arg, const LsmRecord *record);

WideTotals *
wide_totals_begin(WideTotalsRules *rules, Relation copy)
{
	WideTotals *totals = palloc0(sizeof(WideTotals));
	int ncolumns = 0;

	totals->rules = rules;
	totals->sink = (WideRowSink){copy, wide_table(copy), keep_record, totals};
	totals->context = CreateStandaloneExprContext();
	totals->context->ecxt_scantuple = MakeSingleTupleTableSlot(rules->parts, &TTSOpsVirtual);
	ExecStoreAllNullTuple(totals->context->ecxt_scantuple);
	totals->columns = palloc(list_length(rules->columns) * sizeof(ExprState *));
	foreach_ptr(Expr, column, rules->columns)
		totals->columns[ncolumns++] = IsA(column, Var) ? NULL : ExecInitExpr(column, NULL);
	totals->having = ExecInitExpr(rules->having, NULL);
	totals->row = MakeSingleTupleTableSlot(RelationGetDescr(copy), &TTSOpsVirtual);
	totals->memory =
		AllocSetContextCreate(CurrentMemoryContext, "wide_fdw group", ALLOCSET_DEFAULT_SIZES);
	totals->fields = palloc(rules->nfields * sizeof(NullableDatum));
	return totals;
}

void
wide_totals_end(WideTotals *totals)
{
	ExecDropSingleTupleTableSlot(totals->row);
	FreeExprContext(totals->context, true);
	MemoryContextDelete(totals->memory);
}

/* ---- Fields and cells ---- */

static void
set_part(WideTotals *totals, int index, NullableDatum part)
{
	totals->context->ecxt_scantuple->tts_values[index] = part.value;
	totals->context->ecxt_scantuple->tts_isnull[index] = part.isnull;
}

static void
evaluate(WideTotals *totals, int column)
{
	const TupleTableSlot *parts = totals->context->ecxt_scantuple;
	TupleTableSlot *row = totals->row;

	if (totals->columns[column] != NULL)
		row->tts_values[column] =
			ExecEvalExpr(totals->columns[column], totals->context, &row->tts_isnull[column]);
	else
	{
		int part = list_nth_node(Var, totals->rules->columns, column)->varattno - 1;

		row->tts_values[column] = parts->tts_values[part];
		row->tts_isnull[column] = parts->tts_isnull[part];
	}
}

static LsmCell *
add_cell(LsmRecord *record, int column)
{
	LsmCell *cell = &record->cells[record->ncells++];

	*cell = (LsmCell){
		.column = column, .kind = LSM_CELL_NULL, .time = record->time, .expiry = LSM_NEVER};
	return cell;
}

static void
add_field(const WideTotalsRules *rules, LsmRecord *record, int field, Datum value)
{
	wide_cell_set(add_cell(record, FIRST_CELL + field), &rules->cell_types[field], value);
}

/* The values are in the current memory context. */
static void
read_fields(const WideTotalsRules *rules, const LsmRecord *record, NullableDatum *fields)
{
	WideRowSpace space = {.context = CurrentMemoryContext};

	for (int i = 0; i < rules->nfields; i++)
		fields[i].isnull = true;
	for (int i = 0; record != NULL && record->kind == LSM_PUT && i < record->ncells; i++)
	{
		int field = record->cells[i].column - FIRST_CELL;

		if (field >= 0 && field < rules->nfields)
			fields[field] = (NullableDatum){
				wide_cell_get(&record->cells[i], &rules->cell_types[field], &space), false};
	}
}

void
wide_totals_contribute(WideTotals *totals, const TupleTableSlot *row, WideRecordSink sink,
					   void *arg)
{
	const WideTotalsRules *rules = totals->rules;
	const WideTable *table = totals->sink.table;

	for (int i = 0; i < rules->nvalues; i++)
		set_part(totals, i, (NullableDatum){row->tts_values[i], row->tts_isnull[i]});
	for (int i = 0; i < table->nkeys; i++)
	{
		evaluate(totals, table->keys[i].attnum - 1);
		if (totals->row->tts_isnull[table->keys[i].attnum - 1])
			return;
	}

	StringInfoData buffer;

	initStringInfo(&buffer);

	WideKey key = wide_row_key(totals->sink.rel, table, totals->row->tts_values,
							   totals->row->tts_isnull, &buffer);
	LsmRecord record = {.key = key.bytes,
						.partition_len = key.partition_len,
						.kind = LSM_PUT,
						.expiry = LSM_NEVER,
						.cells = palloc(rules->rows_field * sizeof(LsmCell))};

	for (int i = 0; i < rules->rows_field; i++)
		if (!row->tts_isnull[i])
			add_field(rules, &record, i, row->tts_values[i]);
	sink(arg, &record);
}

/* ---- One group ---- */

/* A group's fields are each in an allocation of their own, so that a long group stays small. */
static void
replace_field(WideTotals *totals, int index, NullableDatum field)
{
	Form_pg_attribute type = TupleDescAttr(totals->rules->fields, index);
	NullableDatum old = totals->fields[index];

	if (!type->attbyval && !old.isnull && !field.isnull && old.value == field.value)
		return;
	if (!type->attbyval && !field.isnull)
	{
		MemoryContext caller = MemoryContextSwitchTo(totals->memory);

		field.value = datumCopy(field.value, false, type->attlen);
		MemoryContextSwitchTo(caller);
	}
	if (!type->attbyval && !old.isnull)
		pfree(DatumGetPointer(old.value));
	totals->fields[index] = field;
}

static MemoryContext
begin_step(WideTotals *totals)
{
	ResetExprContext(totals->context);
	return MemoryContextSwitchTo(totals->context->ecxt_per_tuple_memory);
}

static NullableDatum *
fields_of(const WideTotals *totals, const LsmRecord *record)
{
	NullableDatum *fields = palloc(totals->rules->nfields * sizeof(NullableDatum));

	read_fields(totals->rules, record, fields);
	return fields;
}

void
wide_totals_load(WideTotals *totals, const LsmRecord *stored)
{
	MemoryContext caller = begin_step(totals);
	const NullableDatum *fields = fields_of(totals, stored);

	MemoryContextReset(totals->memory);
	for (int i = 0; i < totals->rules->nfields; i++)
	{
		totals->fields[i].isnull = true;
		replace_field(totals, i, fields[i]);
	}
	totals->astray = false;
	MemoryContextSwitchTo(caller);
}

static int64
row_count(const WideTotals *totals)
{
	NullableDatum rows = totals->fields[totals->rules->rows_field];

	return rows.isnull ? 0 : DatumGetInt64(rows.value);
}

static bool
same_group(WideTotalsRules *rules, const NullableDatum *a, const NullableDatum *b)
{
	for (int i = 0; i < rules->nequalities; i++)
		if (a[i].isnull != b[i].isnull ||
			(!a[i].isnull &&
			 !DatumGetBool(FunctionCall2Coll(&rules->equalities[i],
											 TupleDescAttr(rules->fields, i)->attcollation,
											 a[i].value, b[i].value))))
			return false;
	return true;
}

static void
count_row(WideTotals *totals, const NullableDatum *row, int sign)
{
	WideTotalsRules *rules = totals->rules;
	int64 rows = row_count(totals);

	for (int i = rows == 0 ? 0 : rules->nequalities; i < rules->nvalues && sign > 0; i++)
		replace_field(totals, i, row[i]);
	totals->fields[rules->rows_field] = (NullableDatum){Int64GetDatum(rows + sign), false};
	for (int i = 0; i < rules->naggregates; i++)
	{
		NullableDatum state[WIDE_STATE_SIZE];

		if (row[rules->nvalues + i].isnull)
			continue;
		memcpy(state, &totals->fields[state_field(rules, i)], sizeof(state));
		wide_fold(&rules->aggregates[i], state, row[rules->nvalues + i].value, sign);
		for (int j = 0; j < WIDE_STATE_SIZE; j++)
			replace_field(totals, state_field(rules, i) + j, state[j]);
	}
}

/*
 * A row may be of another group that has taken over the key, or that cannot share it.  And
 * one may leave that never came, if triggers were disabled.  Reading again settles all three.
 */
void
wide_totals_count(WideTotals *totals, const LsmRecord *contribution, int sign)
{
	if (totals->astray)
		return;

	MemoryContext caller = begin_step(totals);
	const NullableDatum *row = fields_of(totals, contribution);

	if (row_count(totals) == 0 ? sign > 0 : same_group(totals->rules, totals->fields, row))
		count_row(totals, row, sign);
	else
		totals->astray = true;
	MemoryContextSwitchTo(caller);
}

bool
wide_totals_is_known(const WideTotals *totals)
{
	const WideTotalsRules *rules = totals->rules;

	for (int i = 0; i < rules->naggregates; i++)
		if (!wide_state_is_known(&rules->aggregates[i], &totals->fields[state_field(rules, i)]))
			return false;
	return !totals->astray;
}

/* Adds the fields to a record of the columns. */
static void
keep_record(void *arg, const LsmRecord *record)
{
	WideTotals *totals = arg;
	const WideTotalsRules *rules = totals->rules;
	LsmRecord *whole = palloc(sizeof(LsmRecord));

	*whole = *record;
	whole->cells = memcpy(palloc((record->ncells + rules->nfields + 1) * sizeof(LsmCell)),
						  record->cells, record->ncells * sizeof(LsmCell));
	for (int i = 0; i < rules->nfields; i++)
		if (!totals->fields[i].isnull)
			add_field(rules, whole, i, totals->fields[i].value);
	if (totals->hidden)
		add_cell(whole, WIDE_CELL_BIRTH);
	totals->record = whole;
}

/* Without GROUP BY there is one group, even of no rows. */
const LsmRecord *
wide_totals_record(WideTotals *totals)
{
	const WideTotalsRules *rules = totals->rules;
	const WideTable *table = totals->sink.table;

	if (row_count(totals) == 0 && rules->nequalities > 0)
		return NULL;

	MemoryContext caller = MemoryContextSwitchTo(totals->memory);
	bool isnull = false;

	totals->fields[rules->rows_field] = (NullableDatum){Int64GetDatum(row_count(totals)), false};
	for (int i = 0; i < rules->nvalues; i++)
		set_part(totals, i, totals->fields[i]);
	for (int i = 0; i < rules->naggregates; i++)
		set_part(totals, rules->nvalues + i,
				 wide_state_result(&rules->aggregates[i], &totals->fields[state_field(rules, i)]));
	totals->hidden =
		totals->having != NULL &&
		(!DatumGetBool(ExecEvalExpr(totals->having, totals->context, &isnull)) || isnull);

	/* HAVING may be what keeps a column from dividing by zero. */
	for (int i = 0; i < table->natts; i++)
		if (totals->hidden && table->columns[i].key_index < 0)
			totals->row->tts_isnull[i] = true;
		else
			evaluate(totals, i);
	totals->record = NULL;
	wide_derive_from_row(&totals->sink, totals->row);
	MemoryContextSwitchTo(caller);
	return totals->record;
}

static bool
are_tied(WideFold *aggregate, Datum a, Datum b)
{
	return !DatumGetBool(FunctionCall2Coll(&aggregate->precedes, aggregate->collation, a, b)) &&
		   !DatumGetBool(FunctionCall2Coll(&aggregate->precedes, aggregate->collation, b, a));
}

/* The wanted group takes the stored one's spellings, and must then be the same. */
bool
wide_totals_is_as_right(WideTotals *totals, const LsmRecord *stored, const LsmRecord *wanted)
{
	WideTotalsRules *rules = totals->rules;

	wide_totals_load(totals, wanted);

	MemoryContext caller = begin_step(totals);
	const NullableDatum *other = fields_of(totals, stored);

	if (same_group(rules, totals->fields, other))
		for (int i = 0; i < rules->nequalities; i++)
			replace_field(totals, i, other[i]);
	for (int i = 0; i < rules->naggregates; i++)
	{
		int field = state_field(rules, i) + WIDE_STATE_VALUE;

		if (rules->aggregates[i].kind == WIDE_FOLD_EXTREME && !other[field].isnull &&
			!totals->fields[field].isnull &&
			are_tied(&rules->aggregates[i], other[field].value, totals->fields[field].value))
			replace_field(totals, field, other[field]);
	}
	MemoryContextSwitchTo(caller);
	return wide_same_row(stored, wide_totals_record(totals), wide_now(), NULL);
}
