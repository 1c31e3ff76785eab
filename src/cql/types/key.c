/*
 * key.c
 *	  Frozen collections, tuples and user-defined types in keys.
 *
 * Their fields sort as Cassandra sorts the values: item by item, a null first,
 * and a value before any that it starts.
 *
 *	  field  := item... 00
 *	  item   := 01 (null) | 02 text | 03 bytea | 04 numeric | 05 field | (20 + n) n bytes
 *
 * Scalars are as in any key, but that a uuid is its rank and an inet a bytea.  The
 * nulls that end a tuple or a user-defined type are left out, so adding a field to
 * a type changes no key.  The tags let a field be skipped without the catalogs.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "src/cql/types/binary.h"
#include "src/cql/types/key.h"
#include "src/types/field.h"
#include "src/types/timeuuid.h"

enum
{
	TAG_END,
	TAG_NULL,
	TAG_TEXT,
	TAG_BYTES,
	TAG_NUMERIC,
	TAG_COMPOUND,
	TAG_FIXED = 0x20
};

typedef struct Leaf
{
	uint8 tag;
	const WideKeyType *key_type;
	CqlKind kind; /* whose Datum that takes */
} Leaf;

static const Leaf leaves[CQL_LIST] = {
	[CQL_ASCII] = {TAG_TEXT, &wide_text_key, CQL_TEXT},
	[CQL_TEXT] = {TAG_TEXT, &wide_text_key, CQL_TEXT},
	[CQL_BLOB] = {TAG_BYTES, &wide_bytea_key, CQL_BLOB},
	[CQL_INET] = {TAG_BYTES, &wide_bytea_key, CQL_BLOB},
	[CQL_UUID] = {TAG_FIXED + CQL_UUID_RANK_SIZE, NULL, CQL_UUID},
	[CQL_TIMEUUID] = {TAG_FIXED + 16, &wide_timeuuid_key, CQL_TIMEUUID},
	[CQL_BOOLEAN] = {TAG_FIXED + 1, &wide_bool_key, CQL_BOOLEAN},
	[CQL_TINYINT] = {TAG_FIXED + 2, &wide_int2_key, CQL_SMALLINT},
	[CQL_SMALLINT] = {TAG_FIXED + 2, &wide_int2_key, CQL_SMALLINT},
	[CQL_INT] = {TAG_FIXED + 4, &wide_int4_key, CQL_INT},
	[CQL_BIGINT] = {TAG_FIXED + 8, &wide_int8_key, CQL_BIGINT},
	[CQL_COUNTER] = {TAG_FIXED + 8, &wide_int8_key, CQL_BIGINT},
	[CQL_VARINT] = {TAG_NUMERIC, &wide_decimal_key, CQL_DECIMAL},
	[CQL_FLOAT] = {TAG_FIXED + 4, &wide_float4_key, CQL_FLOAT},
	[CQL_DOUBLE] = {TAG_FIXED + 8, &wide_float8_key, CQL_DOUBLE},
	[CQL_DECIMAL] = {TAG_NUMERIC, &wide_decimal_key, CQL_DECIMAL},
	[CQL_TIMESTAMP] = {TAG_FIXED + 8, &wide_timestamp_key, CQL_BIGINT},
	[CQL_DATE] = {TAG_FIXED + 4, &wide_date_key, CQL_INT},
	[CQL_TIME] = {TAG_FIXED + 8, &wide_time_key, CQL_BIGINT},
};

/* Descriptions of tables point to it, so it lasts as long as the backend. */
typedef struct Compound
{
	Oid oid;
	WideKeyType key_type;

	/* These are made anew when a type may have changed. */
	uint64 generation;
	MemoryContext context;
	Oid base_type;
	const CqlType *type;
} Compound;

static HTAB *compounds = NULL;
static uint64 generation = 1;

/* ---- Values ---- */

static uint8
tag_of(const CqlType *type)
{
	return cql_is_scalar(type) ? leaves[type->kind].tag : TAG_COMPOUND;
}

static void
append_scalar(StringInfo key, const CqlType *type, const CqlValue *value)
{
	const Leaf *leaf = &leaves[type->kind];
	char rank[CQL_UUID_RANK_SIZE];

	if (type->kind != CQL_UUID)
	{
		leaf->key_type->append(key, cql_to_datum(cql_scalar_type(leaf->kind), BYTEAOID, value));
		return;
	}
	cql_uuid_rank(value->bytes, rank);
	appendBinaryStringInfo(key, rank, sizeof(rank));
}

static void
append_items(StringInfo key, const CqlType *type, const CqlValue *value)
{
	int count = value->nitems;

	while (!cql_is_collection(type) && count > 0 && value->items[count - 1] == NULL)
		count--;
	for (int i = 0; i < count; i++)
	{
		const CqlType *item_type = cql_item_type(type, i);

		wide_field_put(key, value->items[i] ? tag_of(item_type) : TAG_NULL, 1);
		if (value->items[i] != NULL)
			(cql_is_scalar(item_type) ? append_scalar : append_items)(key, item_type,
																	  value->items[i]);
	}
	wide_field_put(key, TAG_END, 1);
}

static const CqlValue *
read_uuid(WideFieldReader *reader)
{
	bool has_time = wide_field_get(reader, 1) == 1;
	uint64 first = wide_field_get(reader, 8);
	uint64 *words = has_time ? (uint64 *) wide_timeuuid_from_rank((WideTimeuuidRank){first, 0})
							 : palloc(UUID_LEN);

	if (!has_time)
		words[0] = pg_hton64(first);
	words[1] = pg_hton64(wide_field_get(reader, 8));
	return cql_value(.bytes = (const char *) words, .length = UUID_LEN);
}

static const CqlValue *
read_scalar(WideFieldReader *reader, const CqlType *type)
{
	const Leaf *leaf = &leaves[type->kind];

	if (type->kind == CQL_UUID)
		return read_uuid(reader);

	uint64 invert = reader->invert;
	const CqlValue *value =
		cql_from_datum(cql_scalar_type(leaf->kind), BYTEAOID, leaf->key_type->read(reader));

	/* A negative numeric leaves the reader inverted. */
	reader->invert = invert;
	if (type->kind == CQL_INET && value->length != 4 && value->length != 16)
		wide_field_corrupt();
	return value;
}

static const CqlValue *
read_items(WideFieldReader *reader, const CqlType *type)
{
	int room = Max(type->nmembers, 4);
	CqlValue value = {.items = cql_new_items(room)};

	for (uint64 tag; (tag = wide_field_get(reader, 1)) != TAG_END; value.nitems++)
	{
		if (!cql_is_collection(type) && value.nitems == type->nmembers)
			wide_field_corrupt();
		if (value.nitems == room)
			value.items = (const CqlValue **) repalloc((void *) value.items,
													   sizeof(CqlValue *) * (room *= 2));

		const CqlType *item_type = cql_item_type(type, value.nitems);

		if (tag == TAG_NULL)
			value.items[value.nitems] = NULL;
		else if (tag == tag_of(item_type))
			value.items[value.nitems] =
				(cql_is_scalar(item_type) ? read_scalar : read_items)(reader, item_type);
		else
			wide_field_corrupt();
	}
	if (!cql_is_collection(type))
		value.nitems = type->nmembers;
	else if (value.nitems % type->nmembers != 0)
		wide_field_corrupt();
	return cql_new_value(value);
}

static void
skip_items(WideFieldReader *reader)
{
	uint64 invert = reader->invert;

	for (int depth = 1; depth > 0; reader->invert = invert)
	{
		int tag = (int) wide_field_get(reader, 1);

		if (tag == TAG_END || tag == TAG_COMPOUND)
			depth += tag == TAG_END ? -1 : 1;
		else if (tag == TAG_TEXT || tag == TAG_BYTES)
			(tag == TAG_TEXT ? wide_text_key : wide_bytea_key).skip(reader);
		else if (tag == TAG_NUMERIC)
			wide_decimal_key.skip(reader);
		else if (tag > TAG_FIXED && tag - TAG_FIXED <= reader->end - reader->at)
			reader->at += tag - TAG_FIXED;
		else if (tag != TAG_NULL)
			wide_field_corrupt();
	}
}

/* ---- Datums ---- */

static const Compound *
current(const WideKeyType *key_type)
{
	Compound *compound = (Compound *) ((char *) key_type - offsetof(Compound, key_type));

	if (likely(compound->generation == generation))
		return compound;

	uint64 before = generation;
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "CQL key type", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	const CqlType *type = cql_frozen(cql_inner_type(compound->oid, NULL));

	MemoryContextSwitchTo(caller);
	if (cql_is_scalar(type) || !cql_is_ordered(type))
		wide_field_corrupt();
	compound->base_type = getBaseType(compound->oid);
	if (compound->context != NULL)
		MemoryContextSetParent(compound->context, TopTransactionContext);
	MemoryContextSetParent(context, CacheMemoryContext);
	compound->context = context;
	compound->type = type;
	compound->generation = before;
	return compound;
}

/* Callers may go through many keys in one memory context, so the values have their own. */
static MemoryContext
enter_scratch(void)
{
	return MemoryContextSwitchTo(
		AllocSetContextCreate(CurrentMemoryContext, "CQL key", ALLOCSET_DEFAULT_SIZES));
}

static void
leave_scratch(MemoryContext caller)
{
	MemoryContextDelete(MemoryContextSwitchTo(caller));
}

static void
append_value(StringInfo key, const CqlType *type, Oid base_type, Datum datum)
{
	const CqlValue *value = cql_from_datum(type, base_type, datum);

	if (value == NULL)
		ereport(ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION), errmsg("a key cannot be a JSON null"));
	append_items(key, type, value);
}

/* The value that a Datum's field reads back as. */
static const CqlValue *
canonical(const CqlType *type, Oid base_type, Datum datum)
{
	StringInfo field = makeStringInfo();

	append_value(field, type, base_type, datum);
	return read_items(
		&(WideFieldReader){(uint8 *) field->data, (uint8 *) field->data + field->len, 0}, type);
}

static void
append_compound(const WideKeyType *key_type, StringInfo key, Datum datum)
{
	MemoryContext caller = enter_scratch();
	const Compound *compound = current(key_type);

	append_value(key, compound->type, compound->base_type, datum);
	leave_scratch(caller);
}

static Datum
read_compound(const WideKeyType *key_type, WideFieldReader *reader)
{
	MemoryContext caller = enter_scratch();
	const Compound *compound = current(key_type);
	const CqlType *type = compound->type;
	Datum datum = cql_to_datum(type, compound->base_type, read_items(reader, type));
	Size size = VARSIZE_ANY(DatumGetPointer(datum));
	void *copy = memcpy(MemoryContextAlloc(caller, size), DatumGetPointer(datum), size);

	leave_scratch(caller);
	return PointerGetDatum(copy);
}

static void
serialize_compound(const WideKeyType *key_type, StringInfo out, Datum datum)
{
	MemoryContext caller = enter_scratch();
	const Compound *compound = current(key_type);
	const CqlType *type = compound->type;

	cql_encode(out, type, canonical(type, compound->base_type, datum));
	leave_scratch(caller);
}

/*
 * Writers ask this of every key, so here is refused what would become another value,
 * and overwrite that one's row.  jsonb only gets its usual spelling.
 */
static bool
compound_is_lossy(const WideKeyType *key_type, Datum datum)
{
	MemoryContext caller = enter_scratch();
	const Compound *compound = current(key_type);
	const CqlType *type = compound->type;
	Oid base_type = compound->base_type;
	Datum back = cql_to_datum(type, base_type, canonical(type, base_type, datum));
	bool lossy = !datum_image_eq(datum, back, false, -1);

	if (lossy && !DatumGetBool(FunctionCall2Coll(
					 &lookup_type_cache(base_type, TYPECACHE_EQ_OPR_FINFO)->eq_opr_finfo,
					 C_COLLATION_OID, datum, back)))
	{
		if (base_type != JSONBOID)
			ereport(
				ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a key of type %s cannot hold this value exactly", cql_format_type(type)),
				errdetail("In a key, an array has one dimension and starts at 1, an address has "
						  "no mask, and a field is spelled as CQL would store it."));
		lossy = false;
	}
	leave_scratch(caller);
	return lossy;
}

static const WideCompoundMethods methods = {append_compound, read_compound, serialize_compound,
											compound_is_lossy};

/* ---- Types ---- */

/* CQL sees an enum's label, which can be renamed. */
static bool
fits_inside(Oid type)
{
	const WideKeyType *key_type = wide_key_type(type);

	return key_type != NULL && !wide_key_is_enum(key_type);
}

static bool
attributes_fit_keys(Oid type)
{
	TupleDesc descriptor = lookup_rowtype_tupdesc_copy(type, -1);

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		if (!attribute->attisdropped && (!fits_inside(attribute->atttypid) ||
										 (OidIsValid(attribute->attcollation) &&
										  !get_collation_isdeterministic(attribute->attcollation))))
			return false;
	}
	return true;
}

static bool
fits_key(Oid type)
{
	check_stack_depth();
	if (type_is_array(type))
		return get_array_type(get_element_type(type)) == type &&
			   fits_inside(get_element_type(type));
	if (cql_is_composite(type))
		return cql_is_ordered(cql_user_type(type, true, NULL)) && attributes_fit_keys(type);

	const CqlType *declared =
		type != JSONBOID && getBaseType(type) == JSONBOID ? cql_domain_type(type, NULL) : NULL;

	return declared != NULL && cql_is_ordered(declared);
}

static void
type_changed(Datum arg, int cache_id, uint32 hash)
{
	generation++;
}

static const WideKeyType *
find_key_type(Oid type)
{
	bool found;

	if (!fits_key(type))
		return NULL;
	if (compounds == NULL)
	{
		HASHCTL control = {.keysize = sizeof(Oid), .entrysize = sizeof(Compound)};

		compounds = hash_create("CQL key types", 16, &control, HASH_ELEM | HASH_BLOBS);
		CacheRegisterSyscacheCallback(TYPEOID, type_changed, 0);
		CacheRegisterSyscacheCallback(ATTNUM, type_changed, 0);
		CacheRegisterSyscacheCallback(CONSTROID, type_changed, 0);
	}

	Compound *compound = hash_search(compounds, &type, HASH_ENTER, &found);

	if (!found)
		*compound = (Compound){.oid = type, .key_type = {.skip = skip_items, .compound = &methods}};
	return &compound->key_type;
}

void
cql_register_key_types(void)
{
	wide_register_compound_keys(find_key_type);
}
