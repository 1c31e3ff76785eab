/*
 * fit.c
 *	  Comparing a subscriber's table with the publisher's, and filling its own columns.
 *
 * Columns are matched by name, and treated as those of an ordinary table are.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/line/rules.h"
#include "src/replicate/fit.h"
#include "src/replicate/message.h"
#include "src/types/clock.h"

typedef struct OwnColumn
{
	AttrNumber attnum;
	ExprState *initial; /* NULL if it has no default */
} OwnColumn;

struct WideFit
{
	const WideTable *table;
	bool first_copy; /* so no row is replaced */
	List *columns;	 /* of OwnColumn */
	EState *estate;
	TupleTableSlot *old;
};

static void
refuse(Relation rel, int code, const char *detail)
{
	ereport(
		ERROR, errcode(code),
		errmsg("wide table \"%s\" does not match the published one", RelationGetRelationName(rel)),
		errdetail_internal("%s", detail),
		errhint("Change the table here. Replication then goes on where it stopped."));
}

/* Returns the attnums that the publisher has. */
static Bitmapset *
match_columns(Relation rel, const WideHeading *heading, bool first_copy)
{
	const WideTable *table = wide_table(rel);
	Bitmapset *attnums = NULL;
	int place = 0;

	foreach_ptr(const char, name, heading->columns)
	{
		AttrNumber attnum = get_attnum(table->relid, name);

		place++;
		if (attnum <= 0)
			refuse(rel, ERRCODE_UNDEFINED_COLUMN, psprintf("It has no column \"%s\".", name));
		if ((table->columns[attnum - 1].key_index >= 0) != (place <= heading->nkeys))
			refuse(rel, ERRCODE_INVALID_TABLE_DEFINITION,
				   psprintf("Column \"%s\" is in the key of only one of them.", name));

		/* Later, an ALTER at either end must not strand the changes that are under way. */
		if (first_copy && place == heading->ttl_column && attnum != table->ttl_column)
			refuse(rel, ERRCODE_INVALID_TABLE_DEFINITION,
				   psprintf("It lacks the option ttl_column '%s'.", name));
		attnums = bms_add_member(attnums, attnum);
	}
	if (heading->nkeys != table->nkeys)
		refuse(rel, ERRCODE_INVALID_TABLE_DEFINITION, "Its key has more columns.");
	return attnums;
}

WideFit *
wide_fit_begin(Relation rel, const char *heading, bool first_copy)
{
	WideHeading theirs = wide_read_heading(heading);
	Bitmapset *published = match_columns(rel, &theirs, first_copy);
	TupleDesc descriptor = RelationGetDescr(rel);
	WideFit *fit = NULL;

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		if (attribute->attisdropped || attribute->attgenerated || bms_is_member(i + 1, published))
			continue;
		if (fit == NULL)
		{
			fit = palloc(sizeof(WideFit));
			*fit = (WideFit){wide_table(rel), first_copy, NIL, CreateExecutorState(),
							 MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual)};
		}

		OwnColumn *column = palloc(sizeof(OwnColumn));

		*column =
			(OwnColumn){attribute->attnum,
						ExecPrepareExpr((Expr *) build_column_default(rel, i + 1), fit->estate)};
		fit->columns = lappend(fit->columns, column);
	}
	return fit;
}

void
wide_fit_end(WideFit *fit)
{
	ExecDropSingleTupleTableSlot(fit->old);
	FreeExecutorState(fit->estate);
}

LsmRecord *
wide_fit_record(WideFit *fit, WideWriter *writer, LsmRecord *record, TupleTableSlot *slot)
{
	const WideTable *table = fit->table;
	WideKey key = wide_record_key(record);
	const LsmRecord *old = fit->first_copy ? NULL : wide_writer_lock(writer, key);
	bool replaces = wide_record_is_live(old, wide_now());
	ExprContext *context = GetPerTupleExprContext(fit->estate);

	ResetExprContext(context);
	if (replaces)
		wide_record_to_slot(table, old, NULL, fit->old);
	foreach_ptr(const OwnColumn, column, fit->columns)
	{
		int index = column->attnum - 1;

		if (table->columns[index].is_static != wide_is_statics(table, key))
			continue;
		if (replaces)
		{
			slot->tts_values[index] = fit->old->tts_values[index];
			slot->tts_isnull[index] = fit->old->tts_isnull[index];
		}
		else if (column->initial != NULL)
			slot->tts_values[index] =
				ExecEvalExprSwitchContext(column->initial, context, &slot->tts_isnull[index]);
		if (!slot->tts_isnull[index])
			record = wide_record_with_value(table, record, column->attnum, slot);
	}
	return record;
}
