/*
 * json.c
 *	  Values to and from JSON, as Cassandra spells it.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "src/cql/parse/parser.h"
#include "src/cql/types/value.h"

/* Unlike escape_json(), takes text that has no terminator, and copies it in stretches. */
static void
print_string(StringInfo out, const char *text, int length)
{
	static const char special[] = "\"\\\b\f\n\r\t";
	int copied = 0;

	appendStringInfoCharMacro(out, '"');
	for (int i = 0; i < length; i++)
	{
		uint8 c = text[i];

		if (likely(c >= ' ' && c != '"' && c != '\\'))
			continue;

		const char *known = memchr(special, c, sizeof(special) - 1);

		appendBinaryStringInfo(out, text + copied, i - copied);
		if (known != NULL)
			appendStringInfo(out, "\\%c", "\"\\bfnrt"[known - special]);
		else
			appendStringInfo(out, "\\u%04X", c);
		copied = i + 1;
	}
	appendBinaryStringInfo(out, text + copied, length - copied);
	appendStringInfoCharMacro(out, '"');
}

static void
print_scalar(StringInfo out, const CqlType *type, const CqlValue *value, bool exact)
{
	bool real = cql_is_real(type);
	bool unspeakable = real ? !isfinite(value->real)
							: type->kind == CQL_DECIMAL && (numeric_is_nan(value->numeric) ||
															numeric_is_inf(value->numeric));
	bool bare = cql_is_number(type) || type->kind == CQL_BOOLEAN;

	if (exact && (unspeakable || (real && value->real == 0 && signbit(value->real))))
		bare = false;

	if (cql_is_text(type))
		print_string(out, value->bytes, value->length);
	else if (bare && unspeakable)
		appendStringInfoString(out, "null");
	else if (bare)
		cql_print_scalar(out, type, value);
	else
	{
		appendStringInfoCharMacro(out, '"');
		cql_print_scalar(out, type, value);
		appendStringInfoCharMacro(out, '"');
	}
}

/* A map's key is its own JSON, made a string unless it is one. */
static void
print_key(StringInfo out, const CqlType *type, const CqlValue *key, bool exact)
{
	StringInfoData json;

	initStringInfo(&json);
	cql_print_json(&json, type, key, exact);
	if (json.data[0] == '"')
		appendBinaryStringInfo(out, json.data, json.len);
	else
		print_string(out, json.data, json.len);
	pfree(json.data);
}

static void
print_fields(StringInfo out, const CqlType *type, const CqlValue *value, bool exact)
{
	appendStringInfoChar(out, '{');
	for (int i = 0; i < type->nmembers; i++)
	{
		appendStringInfoString(out, i > 0 ? ", " : "");
		cql_print_key(out, exact ? type->fields[i].stored_name : type->fields[i].name);
		cql_print_json(out, type->members[i], value->items[i], exact);
	}
	appendStringInfoChar(out, '}');
}

void
cql_print_json(StringInfo out, const CqlType *type, const CqlValue *value, bool exact)
{
	if (value == NULL)
		appendStringInfoString(out, "null");
	else if (cql_is_scalar(type))
		print_scalar(out, type, value, exact);
	else if (type->kind == CQL_UDT)
		print_fields(out, type, value, exact);
	else
	{
		bool map = type->kind == CQL_MAP;

		appendStringInfoChar(out, map ? '{' : '[');
		for (int i = 0; i < value->nitems; i++)
		{
			if (i > 0)
				appendStringInfoString(out, map && i % 2 == 1 ? ": " : ", ");
			if (map && i % 2 == 0)
				print_key(out, type->members[0], value->items[i], exact);
			else
				cql_print_json(out, cql_item_type(type, i), value->items[i], exact);
		}
		appendStringInfoChar(out, map ? '}' : ']');
	}
}

static const JsonbValue *
root_of(Jsonb *jsonb)
{
	JsonbValue *root = palloc(sizeof(JsonbValue));

	if (!JsonbExtractScalar(&jsonb->root, root))
		JsonbToJsonbValue(jsonb, root);
	return root;
}

static void
check_count(int count)
{
	if (count > CQL_MAX_TERMS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("JSON in a CQL statement has more than %d values", CQL_MAX_TERMS));
}

void
cql_check_json_size(JsonbContainer *json)
{
	JsonbIterator *iterator = JsonbIteratorInit(json);
	JsonbIteratorToken token;
	JsonbValue item;
	int count = 0;

	while ((token = JsonbIteratorNext(&iterator, &item, false)) != WJB_DONE)
		check_count(count += token != WJB_END_ARRAY && token != WJB_END_OBJECT);
}

/* Counts before parsing, which takes a hundred bytes for each value. */
static void
check_text_size(const char *text, int length)
{
	bool quoted = false;
	int count = 0;

	for (int i = 0; i < length; i++)
	{
		if (text[i] == '\\')
			i++;
		else if (text[i] == '"')
			quoted = !quoted;
		else if (!quoted && (text[i] == ',' || text[i] == ':' || text[i] == '['))
			count++;
	}
	check_count(count);
}

const JsonbValue *
cql_parse_json(const char *text, int length)
{
	check_text_size(text, length);
	return root_of(
		DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(pnstrdup(text, length)))));
}

static void
check_json_fits(bool fits, const CqlType *type, const JsonbValue *json, const char *receiver)
{
	if (!fits)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("a JSON %s does not fit %s of type %s", JsonbTypeName((JsonbValue *) json),
					   receiver, cql_format_type(type)));
}

/* Any scalar may be given as a string. */
static const CqlValue *
scalar_from_json(const CqlType *type, const JsonbValue *json, const char *receiver)
{
	if (json->type == jbvString)
		return cql_parse_scalar(type, pnstrdup(json->val.string.val, json->val.string.len),
								receiver);
	if (json->type == jbvBool && type->kind == CQL_BOOLEAN)
		return cql_value(.integer = json->val.boolean);

	check_json_fits(json->type == jbvNumeric &&
						(cql_is_number(type) || type->kind == CQL_TIMESTAMP),
					type, json, receiver);
	return cql_parse_scalar(
		type, DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(json->val.numeric))),
		receiver);
}

static const CqlValue *from_json(const CqlType *type, const JsonbValue *json, const char *receiver,
								 bool stored);

static int
field_of_key(const CqlType *type, const JsonbValue *key, bool stored)
{
	const char *name = cql_name_of_key(key);

	for (int i = 0; stored && i < type->nmembers; i++)
	{
		if (strcmp(type->fields[i].stored_name, name) == 0)
			return i;
	}
	if (stored && cql_find_field(type, name, true) < 0)
		ereport(
			ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
			errmsg("a stored value has field \"%s\", which type \"%s\" lacks", name, type->name),
			errhint(
				"If SQL renamed or dropped the attribute, undo that.  CQL's ALTER TYPE can rename it."));
	return cql_find_field(type, name, false);
}

static const CqlValue *
fields_from_json(const CqlType *type, JsonbContainer *json, const char *receiver, bool stored)
{
	const CqlValue **items = cql_new_items(type->nmembers);
	JsonbIterator *iterator = JsonbIteratorInit(json);
	JsonbValue item;

	JsonbIteratorNext(&iterator, &item, true);
	while (JsonbIteratorNext(&iterator, &item, true) == WJB_KEY)
	{
		int i = field_of_key(type, &item, stored);

		JsonbIteratorNext(&iterator, &item, true);
		items[i] = from_json(type->members[i], &item, receiver, stored);
	}
	return cql_value(.items = items, .nitems = type->nmembers);
}

static const CqlValue *
compound_from_json(const CqlType *type, const JsonbValue *json, const char *receiver, bool stored)
{
	/* So a map's key comes. */
	if (json->type == jbvString)
		json = cql_parse_json(json->val.string.val, json->val.string.len);

	bool map = type->kind == CQL_MAP;

	check_json_fits(json->type == jbvBinary && JsonContainerIsObject(json->val.binary.data) ==
												   (map || type->kind == CQL_UDT),
					type, json, receiver);
	if (type->kind == CQL_UDT)
		return fields_from_json(type, json->val.binary.data, receiver, stored);

	int count = (int) JsonContainerSize(json->val.binary.data) * (map ? 2 : 1);

	if (type->kind == CQL_TUPLE && count != type->nmembers)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("%s of type %s takes %d values, not %d", receiver, cql_format_type(type),
					   type->nmembers, count));

	const CqlValue **items = cql_new_items(count);
	JsonbIterator *iterator = JsonbIteratorInit(json->val.binary.data);
	JsonbValue item;

	JsonbIteratorNext(&iterator, &item, true);
	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		JsonbIteratorNext(&iterator, &item, true);
		items[i] = from_json(cql_item_type(type, i), &item, receiver, stored);
		if (items[i] == NULL && type->kind != CQL_TUPLE && !type->takes_nulls)
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("the collection for %s cannot hold a null", receiver));
	}
	return cql_compound_value(type, items, count);
}

static const CqlValue *
from_json(const CqlType *type, const JsonbValue *json, const char *receiver, bool stored)
{
	if (json->type == jbvNull)
		return NULL;
	if (cql_is_scalar(type))
		return scalar_from_json(type, json, receiver);
	return compound_from_json(type, json, receiver, stored);
}

const CqlValue *
cql_from_json(const CqlType *type, const JsonbValue *json, const char *receiver)
{
	return from_json(type, json, receiver, false);
}

const CqlValue *
cql_from_stored_json(const CqlType *type, Jsonb *jsonb)
{
	return from_json(type, root_of(jsonb), "a stored value", true);
}
