/*
 * item.c
 *	  A JSON object as the columns of a row.
 *
 * A scalar is read as its text would be in an INSERT, with two additions for
 * what JSON writers produce: 5.0 is an integer, and a number is a timestamp in
 * epoch seconds.  Arrays and composites follow jsonb_populate_record().
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "funcapi.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
#include "utils/timestamp.h"

#include "src/api/call.h"
#include "src/api/item.h"
#include "src/compat.h"
#include "src/types/instant.h"

/* ---- One value ---- */

static Jsonb *
object_of_one(const char *name, JsonbValue *value)
{
	JsonbParseState *state = NULL;
	JsonbValue key = {.type = jbvString, .val.string = {(int) strlen(name), (char *) name}};

	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	pushJsonbValue(&state, WJB_KEY, &key);
	pushJsonbValue(&state, WJB_VALUE, value);
	return JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL));
}

/* Has jsonb_populate_record() fill in a record whose one field is the column. */
static Datum
populate(JsonbValue *value, Form_pg_attribute attribute)
{
	const char *name = NameStr(attribute->attname);
	TupleDesc desc = CreateTemplateTupleDesc(1);
	bool isnull = true;

	TupleDescInitEntry(desc, 1, name, attribute->atttypid, attribute->atttypmod, 0);

	HeapTuple empty = heap_form_tuple(BlessTupleDesc(desc), &(Datum){0}, &isnull);
	Datum object = JsonbPGetDatum(object_of_one(name, value));
	List *args =
		list_make2(makeConst(RECORDOID, -1, InvalidOid, -1, HeapTupleGetDatum(empty), false, false),
				   makeConst(JSONBOID, -1, InvalidOid, -1, object, false, false));
	FuncExpr *call = makeFuncExpr(F_JSONB_POPULATE_RECORD, RECORDOID, args, InvalidOid, InvalidOid,
								  COERCE_EXPLICIT_CALL);
	Const *record = castNode(Const, evaluate_expr((Expr *) call, RECORDOID, -1, InvalidOid));

	return GetAttributeByNum(DatumGetHeapTupleHeader(record->constvalue), 1, &isnull);
}

static char *
number_text(Numeric number, Oid base_type)
{
	switch (base_type)
	{
		case INT2OID:
		case INT4OID:
		case INT8OID:
			return numeric_normalize(number);
		case TIMESTAMPTZOID:
			return DatumGetCString(DirectFunctionCall1(
				timestamptz_out, TimestampTzGetDatum(wide_instant_from_epoch(number))));
		case TIMESTAMPOID:
			return DatumGetCString(DirectFunctionCall1(
				timestamp_out, TimestampGetDatum(wide_instant_from_epoch(number))));
		default:
			return DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(number)));
	}
}

/* Null too goes through the type's input function, since a domain may refuse it. */
static Datum
convert(JsonbValue *value, Form_pg_attribute attribute)
{
	Oid base_type = getBaseType(attribute->atttypid);
	char *string;

	if (value->type == jbvNull)
		string = NULL;
	else if (base_type == JSONBOID || base_type == JSONOID)
	{
		Jsonb *json = JsonbValueToJsonb(value);

		if (attribute->atttypid == JSONBOID)
			return JsonbPGetDatum(json);
		string = JsonbToCString(NULL, &json->root, (int) VARSIZE(json));
	}
	else if (value->type == jbvString)
		string = pnstrdup(value->val.string.val, value->val.string.len);
	else if (value->type == jbvNumeric)
		string = number_text(value->val.numeric, base_type);
	else if (value->type == jbvBool)
		string = pstrdup(value->val.boolean ? "true" : "false");
	else if (type_is_array(base_type) || type_is_rowtype(base_type))
		return populate(value, attribute);
	else
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("cannot read a JSON %s as type %s", JsonbTypeName(value),
					   format_type_be(attribute->atttypid)));

	Oid input;
	Oid ioparam;

	getTypeInputInfo(attribute->atttypid, &input, &ioparam);
	return OidInputFunctionCall(input, string, ioparam, attribute->atttypmod);
}

static void
set_column(WideItem *item, Relation rel, AttrNumber attnum, JsonbValue *value)
{
	Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(rel), attnum - 1);
	MemoryContext context = CurrentMemoryContext;

	item->given[attnum - 1] = true;
	item->nulls[attnum - 1] = value->type == jbvNull;
	PG_TRY();
	{
		item->values[attnum - 1] = convert(value, attribute);
	}
	PG_CATCH();
	{
		wide_rethrow_prefixed(context, "field \"%s\"", NameStr(attribute->attname));
	}
	PG_END_TRY();
}

/* ---- The whole object ---- */

typedef enum ItemUse
{
	AS_ROW,
	AS_KEY
} ItemUse;

static void
refuse_field(Relation rel, const char *name, ItemUse use)
{
	if (use == AS_KEY)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("field \"%s\" is not a key column of table \"%s\"", name,
					   RelationGetRelationName(rel)));
	ereport(
		ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
		errmsg("field \"%s\" is not a column of table \"%s\"", name, RelationGetRelationName(rel)),
		errhint("To keep undeclared fields, add a jsonb column with OPTIONS (attributes 'true')."));
}

static void
require_key(const WideItem *item, Relation rel, ItemUse use)
{
	const WideTable *table = wide_table(rel);

	for (int i = 0; i < table->nkeys; i++)
	{
		int at = table->keys[i].attnum - 1;
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(rel), at);

		if (item->given[at] && !item->nulls[at])
			continue;
		if (!item->given[at] && use == AS_ROW &&
			(attribute->atthasdef || attribute->attidentity ||
			 get_typdefault(attribute->atttypid) != NULL))
			continue;
		ereport(ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION),
				item->given[at] ? errmsg("key field \"%s\" of table \"%s\" is null",
										 NameStr(attribute->attname), RelationGetRelationName(rel))
								: errmsg("key field \"%s\" of table \"%s\" is missing",
										 NameStr(attribute->attname), RelationGetRelationName(rel)),
				errtablecol(rel, at + 1));
	}
}

/* A field named as the attributes column holds more of them, as in to_jsonb() of a row. */
static void
set_attributes(WideItem *item, Relation rel, AttrNumber attnum, Jsonb *undeclared)
{
	int at = attnum - 1;

	if (item->given[at] && !item->nulls[at])
	{
		if (!JB_ROOT_IS_OBJECT(DatumGetJsonbP(item->values[at])))
			ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
					errmsg("field \"%s\" must be a JSON object",
						   NameStr(TupleDescAttr(RelationGetDescr(rel), at)->attname)),
					errdetail("The column of that name holds the undeclared fields."));
		undeclared = DatumGetJsonbP(
			DirectFunctionCall2(jsonb_concat, item->values[at], JsonbPGetDatum(undeclared)));
	}
	if (JB_ROOT_COUNT(undeclared) > 0)
	{
		JsonbValue value = {
			.type = jbvBinary,
			.val.binary = {(int) (VARSIZE(undeclared) - VARHDRSZ), &undeclared->root},
		};

		set_column(item, rel, attnum, &value);
	}
}

static WideItem
parse(Relation rel, Jsonb *object, ItemUse use)
{
	if (!JB_ROOT_IS_OBJECT(object))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("%s must be a JSON object, not a JSON %s", use == AS_KEY ? "key" : "item",
				   TextDatumGetCString(DirectFunctionCall1(jsonb_typeof, JsonbPGetDatum(object)))));

	const WideTable *table = wide_table(rel);
	AttrNumber attributes = use == AS_ROW ? table->attributes_column : InvalidAttrNumber;
	WideItem item = {
		.given = palloc0(table->natts * sizeof(bool)),
		.values = palloc0(table->natts * sizeof(Datum)),
		.nulls = palloc0(table->natts * sizeof(bool)),
	};
	JsonbIterator *fields = JsonbIteratorInit(&object->root);
	JsonbParseState *undeclared = NULL;
	JsonbValue key;
	JsonbValue value;

	pushJsonbValue(&undeclared, JsonbIteratorNext(&fields, &key, true), NULL);
	while (JsonbIteratorNext(&fields, &key, true) == WJB_KEY)
	{
		char *name = pnstrdup(key.val.string.val, key.val.string.len);
		AttrNumber attnum = wide_find_column(rel, name);

		JsonbIteratorNext(&fields, &value, true);
		if (attnum == InvalidAttrNumber && attributes != InvalidAttrNumber)
		{
			pushJsonbValue(&undeclared, WJB_KEY, &key);
			pushJsonbValue(&undeclared, WJB_VALUE, &value);
		}
		else if (attnum == InvalidAttrNumber ||
				 (use == AS_KEY && table->columns[attnum - 1].key_index < 0))
			refuse_field(rel, name, use);
		else if (item.given[attnum - 1])
			ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
					errmsg("field \"%s\" is given twice, in different cases", name));
		else
			set_column(&item, rel, attnum, &value);
	}
	require_key(&item, rel, use);
	if (attributes != InvalidAttrNumber)
		set_attributes(&item, rel, attributes,
					   JsonbValueToJsonb(pushJsonbValue(&undeclared, WJB_END_OBJECT, NULL)));
	return item;
}

WideItem
wide_item_parse(Relation rel, Jsonb *item)
{
	return parse(rel, item, AS_ROW);
}

WideItem
wide_item_parse_key(Relation rel, Jsonb *key)
{
	return parse(rel, key, AS_KEY);
}
