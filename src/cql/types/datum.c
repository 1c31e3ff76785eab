/*
 * datum.c
 *	  Values to and from the Datums of their columns.
 */
#include "postgres.h"

#include <sys/socket.h>

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/inet.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"
#include "utils/uuid.h"

#include "src/cql/types/value.h"

/* What an array is made of. */
typedef struct Element
{
	Oid type;
	Oid base_type;
	int16 length;
	bool by_value;
	char alignment;
} Element;

static Element
element_of(Oid array_type)
{
	Element element = {.type = get_element_type(array_type)};

	element.base_type = getBaseType(element.type);
	get_typlenbyvalalign(element.type, &element.length, &element.by_value, &element.alignment);
	return element;
}

/* Other types pass for text by way of their input and output functions. */
static bool
holds_its_bytes(Oid sql_type)
{
	return sql_type == TEXTOID || sql_type == VARCHAROID || sql_type == BYTEAOID;
}

static Datum
bytes_to_datum(Oid sql_type, const CqlValue *value)
{
	if (holds_its_bytes(sql_type))
		return PointerGetDatum(cstring_to_text_with_len(value->bytes, value->length));

	Oid input;
	Oid parameter;

	getTypeInputInfo(sql_type, &input, &parameter);
	return OidInputFunctionCall(input, pnstrdup(value->bytes, value->length), parameter, -1);
}

static const CqlValue *
bytes_from_datum(Oid sql_type, Datum datum)
{
	if (holds_its_bytes(sql_type))
	{
		const struct varlena *bytes = PG_DETOAST_DATUM_PACKED(datum);

		return cql_value(.bytes = VARDATA_ANY(bytes), .length = (int) VARSIZE_ANY_EXHDR(bytes));
	}

	Oid output;
	bool is_varlena;

	getTypeOutputInfo(sql_type, &output, &is_varlena);
	return cql_text_value(OidOutputFunctionCall(output, datum));
}

static Datum
inet_to_datum(const CqlValue *value)
{
	inet *address = palloc0(sizeof(inet));

	ip_family(address) = value->length == 4 ? PGSQL_AF_INET : PGSQL_AF_INET6;
	ip_bits(address) = value->length * BITS_PER_BYTE;
	memcpy(ip_addr(address), value->bytes, value->length);
	SET_INET_VARSIZE(address);
	return InetPGetDatum(address);
}

static Datum
compound_to_datum(const CqlType *type, Oid sql_type, const CqlValue *value)
{
	if (sql_type == JSONBOID)
	{
		StringInfoData json;

		initStringInfo(&json);
		cql_print_json(&json, type, value, true);
		return DirectFunctionCall1(jsonb_in, CStringGetDatum(json.data));
	}

	Element element = element_of(sql_type);
	int count = value->nitems;
	int lower_bound = 1;
	Datum *datums = palloc0(sizeof(Datum) * count);
	bool *nulls = palloc(sizeof(bool) * count);

	for (int i = 0; i < count; i++)
	{
		nulls[i] = value->items[i] == NULL;
		if (!nulls[i])
			datums[i] = cql_to_datum(type->members[0], element.base_type, value->items[i]);

		/* Nothing else would: the array already has the column's type. */
		if (element.type != element.base_type)
			domain_check(datums[i], nulls[i], element.type, NULL, NULL);
	}
	return PointerGetDatum(construct_md_array(datums, nulls, 1, &count, &lower_bound, element.type,
											  element.length, element.by_value, element.alignment));
}

/* SQL may have stored a set in any order, or an empty collection. */
static const CqlValue *
compound_from_datum(const CqlType *type, Oid sql_type, Datum datum)
{
	const CqlValue *value;

	if (sql_type == JSONBOID)
		value = cql_from_stored_json(type, DatumGetJsonbP(datum));
	else
	{
		Element element = element_of(sql_type);
		Datum *datums;
		bool *nulls;
		int count;

		deconstruct_array(DatumGetArrayTypeP(datum), element.type, element.length, element.by_value,
						  element.alignment, &datums, &nulls, &count);

		const CqlValue **items = cql_new_items(count);

		for (int i = 0; i < count; i++)
			items[i] =
				nulls[i] ? NULL : cql_from_datum(type->members[0], element.base_type, datums[i]);
		value = cql_compound_value(type, items, count);
	}
	return cql_null_if_empty(type, value);
}

/* The attributes of a composite type, as they are now: SQL may have added or dropped some. */
typedef struct Attributes
{
	TupleDesc descriptor;
	Datum *values;
	bool *nulls;
} Attributes;

static Attributes
null_attributes(const CqlType *type)
{
	TupleDesc descriptor = lookup_rowtype_tupdesc(type->oid, -1);

	for (int i = 0; i < type->nmembers; i++)
	{
		const CqlTypeField *field = &type->fields[i];
		Oid now = field->attnum <= descriptor->natts
					  ? TupleDescAttr(descriptor, field->attnum - 1)->atttypid
					  : InvalidOid;

		if (now != field->sql_type && (!OidIsValid(now) || getBaseType(now) != field->sql_type))
			ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
					errmsg("could not use type \"%s\", which has just been altered", type->name));
	}
	return (Attributes){descriptor, palloc0(sizeof(Datum) * descriptor->natts),
						memset(palloc(descriptor->natts), true, descriptor->natts)};
}

static Datum
fields_to_datum(const CqlType *type, const CqlValue *value)
{
	Attributes row = null_attributes(type);

	for (int i = 0; i < type->nmembers; i++)
	{
		const CqlTypeField *field = &type->fields[i];
		int at = field->attnum - 1;

		row.nulls[at] = value->items[i] == NULL;
		if (!row.nulls[at])
			row.values[at] = cql_to_datum(type->members[i], field->sql_type, value->items[i]);
		if (OidIsValid(field->domain))
			domain_check(row.values[at], row.nulls[at], field->domain, NULL, NULL);
	}

	HeapTuple tuple = heap_form_tuple(row.descriptor, row.values, row.nulls);

	ReleaseTupleDesc(row.descriptor);
	return HeapTupleGetDatum(tuple);
}

static const CqlValue *
fields_from_datum(const CqlType *type, Datum datum)
{
	HeapTupleHeader header = DatumGetHeapTupleHeader(datum);
	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};
	Attributes row = null_attributes(type);
	const CqlValue **items = cql_new_items(type->nmembers);

	heap_deform_tuple(&tuple, row.descriptor, row.values, row.nulls);
	ReleaseTupleDesc(row.descriptor);
	for (int i = 0; i < type->nmembers; i++)
	{
		const CqlTypeField *field = &type->fields[i];

		if (!row.nulls[field->attnum - 1])
			items[i] =
				cql_from_datum(type->members[i], field->sql_type, row.values[field->attnum - 1]);
	}
	return cql_null_if_empty(type, cql_value(.items = items, .nitems = type->nmembers));
}

Datum
cql_to_datum(const CqlType *type, Oid sql_type, const CqlValue *value)
{
	if (type->kind == CQL_TIMESTAMP || type->kind == CQL_DATE)
		cql_check_range(type->kind, value);
	return cql_bound_datum(type, sql_type, value);
}

Datum
cql_bound_datum(const CqlType *type, Oid sql_type, const CqlValue *value)
{
	switch (type->kind)
	{
		case CQL_ASCII:
		case CQL_TEXT:
		case CQL_BLOB:
			return bytes_to_datum(sql_type, value);
		case CQL_INET:
			return inet_to_datum(value);
		case CQL_UUID:
		case CQL_TIMEUUID:
			return PointerGetDatum(value->bytes);
		case CQL_BOOLEAN:
			return BoolGetDatum(value->integer != 0);
		case CQL_TINYINT:
		case CQL_SMALLINT:
			return Int16GetDatum((int16) value->integer);
		case CQL_INT:
		case CQL_DATE:
			return Int32GetDatum((int32) value->integer);
		case CQL_BIGINT:
		case CQL_COUNTER:
		case CQL_TIMESTAMP:
		case CQL_TIME:
			return Int64GetDatum(value->integer);
		case CQL_VARINT:
		case CQL_DECIMAL:
			return NumericGetDatum(value->numeric);
		case CQL_FLOAT:
			return Float4GetDatum((float4) value->real);
		case CQL_DOUBLE:
			return Float8GetDatum(value->real);
		case CQL_DURATION:
			return IntervalPGetDatum(&value->duration);
		case CQL_UDT:
			return fields_to_datum(type, value);
		default:
			return compound_to_datum(type, sql_type, value);
	}
}

const CqlValue *
cql_from_datum(const CqlType *type, Oid sql_type, Datum datum)
{
	switch (type->kind)
	{
		case CQL_ASCII:
		case CQL_TEXT:
		case CQL_BLOB:
			return bytes_from_datum(sql_type, datum);
		case CQL_INET:
		{
			inet *address = DatumGetInetPP(datum);

			return cql_value(.bytes = (const char *) ip_addr(address),
							 .length = ip_addrsize(address));
		}
		case CQL_UUID:
		case CQL_TIMEUUID:
			return cql_value(.bytes = DatumGetPointer(datum), .length = UUID_LEN);
		case CQL_BOOLEAN:
			return cql_value(.integer = DatumGetBool(datum));
		case CQL_TINYINT:
		case CQL_SMALLINT:
			return cql_value(.integer = DatumGetInt16(datum));
		case CQL_INT:
		case CQL_DATE:
			return cql_value(.integer = DatumGetInt32(datum));
		case CQL_BIGINT:
		case CQL_COUNTER:
		case CQL_TIMESTAMP:
		case CQL_TIME:
			return cql_value(.integer = DatumGetInt64(datum));
		case CQL_VARINT:
		case CQL_DECIMAL:
			return cql_value(.numeric = DatumGetNumeric(datum));
		case CQL_FLOAT:
			return cql_value(.real = DatumGetFloat4(datum));
		case CQL_DOUBLE:
			return cql_value(.real = DatumGetFloat8(datum));
		case CQL_DURATION:
			return cql_value(.duration = *DatumGetIntervalP(datum));
		case CQL_UDT:
			return fields_from_datum(type, datum);
		default:
			return compound_from_datum(type, sql_type, datum);
	}
}
