/*
 * key.c
 *	  Datums to and from the bytes of a key.
 *
 * The fields of each type are in field_*.c.  This file adds what they share:
 * descending order, and the token.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "access/htup_details.h"
#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "utils/syscache.h"

#include "src/compat.h"
#include "src/types/field.h"
#include "src/types/murmur3.h"

static const WideKeyType *(*find_compound)(Oid type) = NULL;

void
wide_register_compound_keys(const WideKeyType *(*find)(Oid type))
{
	find_compound = find;
}

bool
wide_key_is_compound(const WideKeyType *type)
{
	return type != NULL && type->compound != NULL;
}

static const WideKeyType *
builtin_key_type(Oid type)
{
	switch (type)
	{
		case BOOLOID:
			return &wide_bool_key;
		case INT2OID:
			return &wide_int2_key;
		case INT4OID:
			return &wide_int4_key;
		case INT8OID:
			return &wide_int8_key;
		case FLOAT4OID:
			return &wide_float4_key;
		case FLOAT8OID:
			return &wide_float8_key;
		case NUMERICOID:
			return &wide_decimal_key;
		case TEXTOID:
		case VARCHAROID:
			return &wide_text_key;
		case BYTEAOID:
			return &wide_bytea_key;
		case UUIDOID:
			return &wide_uuid_key;
		case DATEOID:
			return &wide_date_key;
		case TIMEOID:
			return &wide_time_key;
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return &wide_timestamp_key;
		case INETOID:
			return &wide_inet_key;
		default:
			return NULL;
	}
}

static bool
is_our_type(Form_pg_type form, const char *name)
{
	return strcmp(NameStr(form->typname), name) == 0 &&
		   form->typnamespace == get_namespace_oid("wide", true);
}

const WideKeyType *
wide_key_type(Oid type)
{
	const WideKeyType *result = builtin_key_type(type);

	if (result != NULL)
		return result;

	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for type %u", type);

	Form_pg_type form = (Form_pg_type) GETSTRUCT(tuple);

	if (form->typbasetype == NUMERICOID && is_our_type(form, "varint"))
		result = &wide_varint_key;
	else if (form->typbasetype == INT2OID && is_our_type(form, "tinyint"))
		result = &wide_tinyint_key;
	else if (form->typtype == TYPTYPE_DOMAIN)
		result = wide_key_type(form->typbasetype);
	else if (form->typtype == TYPTYPE_ENUM)
		result = &wide_enum_key;
	else if (form->typtype == TYPTYPE_BASE && is_our_type(form, "timeuuid"))
		result = &wide_timeuuid_key;
	ReleaseSysCache(tuple);
	return result ? result : find_compound(type);
}

bool
wide_key_is_enum(const WideKeyType *type)
{
	return type == &wide_enum_key;
}

void
wide_field_corrupt(void)
{
	ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
			errmsg("stored key does not match the types of its columns"));
}

void
wide_key_append(StringInfo key, const WideKeyColumn *column, Datum value)
{
	int start = key->len;

	if (unlikely(column->type->compound != NULL))
		column->type->compound->append(column->type, key, value);
	else
		column->type->append(key, value);
	if (column->descending)
		wide_field_invert(key, start);
}

void
wide_key_append_prefix(StringInfo key, const WideKeyColumn *column, Datum value)
{
	int start = key->len;

	if (column->type->append_prefix == NULL)
		elog(ERROR, "values of type %u have no prefixes", column->base_type);
	column->type->append_prefix(key, value);
	if (column->descending)
		wide_field_invert(key, start);
}

static inline WideFieldReader
field_reader(const WideKeyColumn *column, const uint8 *at, const uint8 *end)
{
	return (WideFieldReader){at, end, column->descending ? PG_UINT64_MAX : 0};
}

Datum
wide_key_read(const WideKeyColumn *column, const uint8 **at, const uint8 *end)
{
	WideFieldReader reader = field_reader(column, *at, end);
	Datum value = unlikely(column->type->compound != NULL)
					  ? column->type->compound->read(column->type, &reader)
					  : column->type->read(&reader);

	*at = reader.at;
	return value;
}

void
wide_key_skip(const WideKeyColumn *column, const uint8 **at, const uint8 *end)
{
	WideFieldReader reader = field_reader(column, *at, end);

	if (column->type->width == 0)
		column->type->skip(&reader);
	else if (end - reader.at >= column->type->width)
		reader.at += column->type->width;
	else
		wide_field_corrupt();
	*at = reader.at;
}

bool
wide_key_may_be_lossy(const WideKeyColumn *column)
{
	return column->type->is_lossy != NULL || column->type->compound != NULL;
}

bool
wide_key_is_lossy(const WideKeyColumn *column, Datum value)
{
	if (unlikely(column->type->compound != NULL))
		return column->type->compound->is_lossy(column->type, value);
	return wide_key_may_be_lossy(column) && column->type->is_lossy(value);
}

Size
wide_key_value_size(const WideKeyColumn *column, Datum value)
{
	if (column->type->width > 0)
		return column->type->width;
	if (likely(column->type->compound == NULL))
		return toast_raw_datum_size(value) - VARHDRSZ;

	StringInfoData field;

	initStringInfo(&field);
	wide_key_append(&field, column, value);
	pfree(field.data);
	return field.len;
}

static inline void
serialize(StringInfo out, const WideKeyType *type, Datum value)
{
	if (unlikely(type->compound != NULL))
		type->compound->serialize(type, out, value);
	else
		type->serialize(out, value);
}

/*
 * Cassandra hashes a lone column's bare value.  Of several, each is a 2-byte
 * big-endian length, the value and a zero byte.
 */
int64
wide_key_token(StringInfo scratch, const WideKeyColumn *columns, int ncolumns, const Datum *values)
{
	scratch->len = 0;
	if (ncolumns == 1)
		serialize(scratch, columns[0].type, values[0]);
	else
	{
		for (int i = 0; i < ncolumns; i++)
		{
			int start = scratch->len;
			uint16 len;

			wide_field_put(scratch, 0, sizeof(len));
			serialize(scratch, columns[i].type, values[i]);
			len = pg_hton16((uint16) (scratch->len - start - sizeof(len)));
			memcpy(scratch->data + start, &len, sizeof(len));
			wide_field_put(scratch, 0, 1);
		}
	}
	return wide_murmur3_token((const uint8 *) scratch->data, scratch->len);
}

void
wide_key_partition(StringInfo key, const WideKeyColumn *columns, int ncolumns, const Datum *values)
{
	int64 token = wide_key_token(key, columns, ncolumns, values);

	key->len = 0;
	wide_field_put(key, wide_token_to_key(token), LSM_TOKEN_SIZE);
	for (int i = 0; i < ncolumns; i++)
		wide_key_append(key, &columns[i], values[i]);
}

void
wide_key_shape(const WideKeyColumn *columns, int ncolumns, LsmShape *shape)
{
	memset(shape, 0, sizeof(*shape));
	for (int i = 0; i < ncolumns && columns[i].type->width > 0; i++)
	{
		/* A uuid is two lanes. */
		for (int left = columns[i].type->width; left > 0; left -= sizeof(uint64))
		{
			if (shape->nlanes == LSM_MAX_LANES)
				return;
			shape->widths[shape->nlanes++] = Min(left, (int) sizeof(uint64));
		}
	}
}
