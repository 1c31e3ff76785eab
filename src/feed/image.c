/*
 * image.c
 *	  From a record to a JSON object.
 *
 * The commonest types are converted here.  The others go through to_jsonb(), which
 * reads settings and may run a user's cast, and so is called as the table's owner.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/json.h"
#include "utils/numeric.h"

#include "src/catalog/owner.h"
#include "src/compat.h"
#include "src/feed/image.h"
#include "src/line/record.h"
#include "src/types/compound.h"

struct WideImager
{
	Relation rel;
	const WideTable *table;
	TupleTableSlot *slot;
};

WideImager *
wide_imager_begin(Relation rel)
{
	WideImager *imager = palloc(sizeof(WideImager));

	/* The descriptor is copied so that the slot needs no pin, and nobody need drop it. */
	*imager = (WideImager){
		rel, wide_table(rel),
		MakeSingleTupleTableSlot(CreateTupleDescCopy(RelationGetDescr(rel)), &TTSOpsVirtual)};
	return imager;
}

static JsonbValue
json_string(const char *text, Size len)
{
	return (JsonbValue){.type = jbvString, .val.string = {(int) len, unconstify(char *, text)}};
}

static JsonbValue
json_cstring(const char *text)
{
	return json_string(text, strlen(text));
}

static JsonbValue
json_number(Numeric number)
{
	if (numeric_is_nan(number) || numeric_is_inf(number))
		return json_cstring(
			DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(number))));
	return (JsonbValue){.type = jbvNumeric, .val.numeric = number};
}

static JsonbValue
json_decimal(const char *digits)
{
	return json_number(DatumGetNumeric(DirectFunctionCall3(
		numeric_in, CStringGetDatum(digits), ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1))));
}

static JsonbValue
json_document(Jsonb *document)
{
	JsonbValue json;

	if (!JsonbExtractScalar(&document->root, &json))
		JsonbToJsonbValue(document, &json);
	return json;
}

/* False if the type is none of the commonest. */
static bool
convert_directly(Oid type, Datum value, JsonbValue *json)
{
	static const int utc = 0;

	switch (type)
	{
		case BOOLOID:
			*json = (JsonbValue){.type = jbvBool, .val.boolean = DatumGetBool(value)};
			return true;
		case INT2OID:
			*json = json_number(int64_to_numeric(DatumGetInt16(value)));
			return true;
		case INT4OID:
			*json = json_number(int64_to_numeric(DatumGetInt32(value)));
			return true;
		case INT8OID:
			*json = json_number(int64_to_numeric(DatumGetInt64(value)));
			return true;
		case FLOAT4OID:
			*json = json_decimal(float_to_shortest_decimal(DatumGetFloat4(value)));
			return true;
		case FLOAT8OID:
			*json = json_decimal(double_to_shortest_decimal(DatumGetFloat8(value)));
			return true;
		case NUMERICOID:
			*json = json_number(DatumGetNumeric(value));
			return true;
		case TEXTOID:
		case VARCHAROID:
		case BPCHAROID:
			*json = json_string(VARDATA_ANY(DatumGetPointer(value)),
								VARSIZE_ANY_EXHDR(DatumGetPointer(value)));
			return true;
		case UUIDOID:
			*json = json_cstring(DatumGetCString(DirectFunctionCall1(uuid_out, value)));
			return true;
		case DATEOID:
		case TIMEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			*json = json_cstring(JsonEncodeDateTime(NULL, value, type, &utc));
			return true;
		case JSONBOID:
			*json = json_document(DatumGetJsonbP(value));
			return true;
		default:
			return false;
	}
}

static JsonbValue
call_to_jsonb(Oid type, Datum value)
{
	List *arguments = list_make1(makeNullConst(type, -1, InvalidOid));
	FmgrInfo function;

	fmgr_info(F_TO_JSONB, &function);
	fmgr_info_set_expr((Node *) makeFuncExpr(F_TO_JSONB, JSONBOID, arguments, InvalidOid,
											 InvalidOid, COERCE_EXPLICIT_CALL),
					   &function);
	return json_document(DatumGetJsonbP(FunctionCall1(&function, value)));
}

static bool
is_shown(const WideTable *table, const WideColumn *column, bool statics, bool key_only)
{
	if (column->key_index >= 0)
		return !statics || column->key_index < table->npartition;
	return !key_only && !column->dropped && column->is_static == statics;
}

Jsonb *
wide_image(WideImager *imager, const LsmRecord *record, bool key_only)
{
	const WideTable *table = imager->table;
	TupleTableSlot *slot = imager->slot;
	bool statics = wide_is_statics(table, wide_record_key(record));
	JsonbParseState *object = NULL;
	WideSavedRole caller = {.user = InvalidOid};

	wide_record_to_slot_at(table, record, NULL, WIDE_SPENT, slot);
	pushJsonbValue(&object, WJB_BEGIN_OBJECT, NULL);
	for (int i = 0; i < table->natts; i++)
	{
		if (!is_shown(table, &table->columns[i], statics, key_only))
			continue;

		Form_pg_attribute attribute = TupleDescAttr(slot->tts_tupleDescriptor, i);
		JsonbValue name = json_cstring(NameStr(attribute->attname));
		JsonbValue value = {.type = jbvNull};

		if (!slot->tts_isnull[i] &&
			!convert_directly(attribute->atttypid, slot->tts_values[i], &value))
		{
			if (!OidIsValid(caller.user))
			{
				caller = wide_become_owner(imager->rel->rd_rel->relowner);
				wide_use_output_settings();
			}
			value = call_to_jsonb(attribute->atttypid, slot->tts_values[i]);
		}
		pushJsonbValue(&object, WJB_KEY, &name);
		pushJsonbValue(&object, WJB_VALUE, &value);
	}
	if (OidIsValid(caller.user))
		wide_leave_owner(caller);
	return JsonbValueToJsonb(pushJsonbValue(&object, WJB_END_OBJECT, NULL));
}
