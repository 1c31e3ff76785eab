/*
 * values.c
 *	  The row that a change writes, as the parser and the rewriter would make it.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "parser/parse_coerce.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/exec/values.h"

void
wide_check_assignable(Relation rel, const Bitmapset *columns)
{
	for (int attnum = -1; (attnum = bms_next_member(columns, attnum)) >= 0;)
	{
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(rel), attnum - 1);

		if (attribute->attgenerated || attribute->attidentity == ATTRIBUTE_IDENTITY_ALWAYS)
			ereport(ERROR, errcode(ERRCODE_GENERATED_ALWAYS),
					errmsg("cannot insert a non-DEFAULT value into column \"%s\"",
						   NameStr(attribute->attname)),
					errdetail("Column \"%s\" is a generated column.", NameStr(attribute->attname)));
	}
}

static NullableDatum
evaluate(Node *expression, EState *estate)
{
	NullableDatum result;

	result.value = ExecEvalExpr(ExecPrepareExpr((Expr *) expression, estate),
								GetPerTupleExprContext(estate), &result.isnull);
	return result;
}

/* A value of the column's base type, held to its type modifier and its domain. */
static NullableDatum
assign(Form_pg_attribute attribute, NullableDatum value, EState *estate)
{
	int32 typmod = attribute->atttypmod;
	Oid base = attribute->atttypid < FirstGenbkiObjectId
				   ? attribute->atttypid
				   : getBaseTypeAndTypmod(attribute->atttypid, &typmod);

	if ((typmod < 0 || value.isnull) &&
		(base == attribute->atttypid || !DomainHasConstraints(attribute->atttypid)))
		return value;

	Const *given = makeConst(base, -1, attribute->attcollation, attribute->attlen, value.value,
							 value.isnull, attribute->attbyval);

	return evaluate(coerce_to_target_type(NULL, (Node *) given, base, attribute->atttypid,
										  attribute->atttypmod, COERCION_ASSIGNMENT,
										  COERCE_IMPLICIT_CAST, -1),
					estate);
}

/* Generated columns are computed later, from the row as it is merged. */
static NullableDatum
default_value(Relation rel, Form_pg_attribute attribute, EState *estate)
{
	NullableDatum null = {.isnull = true};

	if (attribute->attisdropped || attribute->attgenerated)
		return null;

	Node *expression = build_column_default(rel, attribute->attnum);

	return expression != NULL ? evaluate(expression, estate) : assign(attribute, null, estate);
}

void
wide_form_row(Relation rel, const WideChange *change, TupleTableSlot *old, EState *estate,
			  TupleTableSlot *slot)
{
	const WideTable *table = wide_table(rel);

	ExecClearTuple(slot);
	for (int i = 0; i < table->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(rel), i);
		NullableDatum value = {.isnull = true};

		if (bms_is_member(i + 1, change->columns))
			value = assign(attribute, (NullableDatum){change->values[i], change->nulls[i]}, estate);
		else if (old != NULL)
			value.value = slot_getattr(old, i + 1, &value.isnull);
		else if (!change->options.statics_only || table->columns[i].is_static)
			value = default_value(rel, attribute, estate);
		slot->tts_values[i] = value.value;
		slot->tts_isnull[i] = value.isnull;
	}
	ExecStoreVirtualTuple(slot);
	slot->tts_tableOid = table->relid;
}
