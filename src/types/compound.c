/*
 * compound.c
 *	  Storing the stamps of a value's elements, and leaving out those that have expired.
 *
 *	 cell  := magic (4), value's length (4), first expiry (8), value, stamp...
 *	 stamp := flags (1), [varint time], [varint expiry]
 *
 * There is a stamp for each element.  Its time and expiry are those of the one
 * before it, or 0, unless its flags say that a difference follows, in zigzag.  The
 * value is as a plain cell would hold it, so a read before the first expiry only copies.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "utils/array.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/compat.h"
#include "src/types/compound.h"

#define STAMP_DATED 1
#define STAMP_TIME 2
#define STAMP_EXPIRES 4
#define STAMP_EXPIRY 8

typedef struct Header
{
	uint32 magic;
	uint32 length;
	int64 first_expiry;
} Header;

typedef struct StampReader
{
	const LsmCell *cell;
	const uint8 *at;
	const uint8 *end;
	uint64 time;
	uint64 expiry;
} StampReader;

/* ---- The three kinds of value ---- */

typedef struct Fields
{
	TupleDesc descriptor;
	Datum *values;
	bool *nulls;
} Fields;

static Fields
fields_of(Datum value)
{
	HeapTupleHeader header = DatumGetHeapTupleHeader(value);
	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};
	TupleDesc descriptor = lookup_rowtype_tupdesc_copy(HeapTupleHeaderGetTypeId(header),
													   HeapTupleHeaderGetTypMod(header));
	Fields fields = {descriptor, palloc(descriptor->natts * sizeof(Datum)),
					 palloc(descriptor->natts * sizeof(bool))};

	heap_deform_tuple(&tuple, descriptor, fields.values, fields.nulls);
	return fields;
}

static Datum
prune_fields(Datum value, const LsmCell *stamps)
{
	Fields fields = fields_of(value);

	for (int i = 0; i < fields.descriptor->natts; i++)
		if (!fields.nulls[i])
			fields.nulls[i] = stamps++->kind == LSM_CELL_NULL;
	return PointerGetDatum(heap_form_tuple(fields.descriptor, fields.values, fields.nulls)->t_data);
}

static Datum
prune_array(Datum value, const LsmCell *stamps)
{
	ArrayType *array = DatumGetArrayTypeP(value);
	int16 length;
	bool by_value;
	char alignment;
	Datum *items;
	bool *nulls;
	int count;
	int kept = 0;

	get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
	deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment, &items, &nulls,
					  &count);
	for (int i = 0; i < count; i++)
	{
		items[kept] = items[i];
		nulls[kept] = nulls[i];
		kept += stamps[i].kind != LSM_CELL_NULL;
	}
	return PointerGetDatum(construct_md_array(items, nulls, 1, &kept, &(int){1},
											  ARR_ELEMTYPE(array), length, by_value, alignment));
}

static Datum
prune_json(Datum value, const LsmCell *stamps)
{
	JsonbIterator *iterator = JsonbIteratorInit(&DatumGetJsonbP(value)->root);
	JsonbParseState *state = NULL;
	JsonbValue *result = NULL;
	JsonbIteratorToken token;
	JsonbValue item;

	while ((token = JsonbIteratorNext(&iterator, &item, true)) != WJB_DONE)
	{
		if (token >= WJB_BEGIN_ARRAY)
			result = pushJsonbValue(&state, token, NULL);
		else if (stamps->kind != LSM_CELL_NULL)
			pushJsonbValue(&state, token, &item);
		stamps += token == WJB_VALUE || token == WJB_ELEM;
	}
	return JsonbPGetDatum(JsonbValueToJsonb(result));
}

static int
count_elements(Datum value, const WideCellType *type)
{
	if (type->compound == WIDE_COMPOUND_JSON)
		return (int) JB_ROOT_COUNT(DatumGetJsonbP(value));
	if (type->compound == WIDE_COMPOUND_ARRAY)
	{
		ArrayType *array = DatumGetArrayTypeP(value);

		return ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
	}

	Fields fields = fields_of(value);
	int count = 0;

	for (int i = 0; i < fields.descriptor->natts; i++)
		count += !fields.nulls[i];
	return count;
}

/* A value keeps the fields that its type has dropped since it was stored. */
static void
mark_dropped_fields(WideCompound compound)
{
	Fields fields = fields_of(compound.value);
	LsmCell *stamp = compound.stamps;

	for (int i = 0; i < fields.descriptor->natts; i++)
	{
		if (!fields.nulls[i] && TupleDescAttr(fields.descriptor, i)->attisdropped)
			stamp->kind = LSM_CELL_NULL;
		stamp += !fields.nulls[i];
	}
}

WideCompound
wide_compound(Datum value, const WideCellType *type, const LsmCell *stamp)
{
	int count = count_elements(value, type);
	WideCompound compound = {value, count, palloc(count * sizeof(LsmCell))};

	for (int i = 0; i < count; i++)
		compound.stamps[i] = (LsmCell){.kind = LSM_CELL_BYTES,
									   .dated = stamp->dated,
									   .time = stamp->time,
									   .expiry = stamp->expiry};
	return compound;
}

WideCompound
wide_compound_prune(WideCompound compound, const WideCellType *type)
{
	WideCompound rest = {compound.value, 0, palloc(compound.count * sizeof(LsmCell))};

	for (int i = 0; i < compound.count; i++)
		if (compound.stamps[i].kind != LSM_CELL_NULL)
			rest.stamps[rest.count++] = compound.stamps[i];
	if (rest.count == compound.count)
		return rest;

	if (type->compound == WIDE_COMPOUND_ARRAY)
		rest.value = prune_array(compound.value, compound.stamps);
	else if (type->compound == WIDE_COMPOUND_JSON)
		rest.value = prune_json(compound.value, compound.stamps);
	else
		rest.value = prune_fields(compound.value, compound.stamps);
	return rest;
}

/* ---- Reading ---- */

static void
check_stored(bool sound, const LsmCell *cell)
{
	if (unlikely(!sound))
		ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
				errmsg("stored times of the elements of column %d are damaged", cell->column));
}

static Header
header_of(const LsmCell *cell)
{
	Header header;

	check_stored(cell->len >= sizeof(Header), cell);
	memcpy(&header, cell->bytes, sizeof(Header));
	check_stored(header.length <= cell->len - sizeof(Header), cell);
	return header;
}

static StampReader
stamps_of(const LsmCell *cell)
{
	return (StampReader){.cell = cell,
						 .at = cell->bytes + sizeof(Header) + header_of(cell).length,
						 .end = cell->bytes + cell->len};
}

static uint8
read_byte(StampReader *reader)
{
	check_stored(reader->at < reader->end, reader->cell);
	return *reader->at++;
}

static uint64
read_difference(StampReader *reader)
{
	uint64 zigzag = 0;

	for (int shift = 0;; shift += 7)
	{
		uint8 byte = read_byte(reader);

		check_stored(shift < 64, reader->cell);
		zigzag |= (uint64) (byte & 0x7F) << shift;
		if (byte < 0x80)
			return (zigzag >> 1) ^ -(zigzag & 1);
	}
}

/* No element outlasts its cell, whose expiry may have been brought forward. */
static LsmCell
read_stamp(StampReader *reader)
{
	uint8 flags = read_byte(reader);

	if (flags & STAMP_TIME)
		reader->time += read_difference(reader);
	if (flags & STAMP_EXPIRY)
		reader->expiry += read_difference(reader);

	int64 expiry = flags & STAMP_EXPIRES ? (int64) reader->expiry : LSM_NEVER;

	return (LsmCell){.kind = LSM_CELL_BYTES,
					 .dated = (flags & STAMP_DATED) != 0,
					 .time = (int64) reader->time,
					 .expiry = Min(expiry, reader->cell->expiry)};
}

WideCompound
wide_compound_get(const LsmCell *cell, const WideCellType *type, int64 now)
{
	WideRowSpace space = {.context = CurrentMemoryContext, .now = PG_INT64_MIN};
	WideCompound compound = wide_compound(wide_cell_get(cell, type, &space), type, cell);

	if (wide_cell_is_stamped(cell, type))
	{
		StampReader reader = stamps_of(cell);

		for (int i = 0; i < compound.count; i++)
		{
			compound.stamps[i] = read_stamp(&reader);
			if (compound.stamps[i].expiry <= now)
				compound.stamps[i].kind = LSM_CELL_NULL;
		}
		check_stored(reader.at == reader.end, cell);
	}
	if (type->compound == WIDE_COMPOUND_RECORD)
		mark_dropped_fields(compound);
	return wide_compound_prune(compound, type);
}

LsmSlice
wide_stamped_value(const LsmCell *cell, const WideCellType *type, int64 now)
{
	Header header = header_of(cell);

	if (header.first_expiry > now || now == PG_INT64_MIN)
		return (LsmSlice){cell->bytes + sizeof(Header), header.length};

	LsmCell rest;

	wide_cell_set(&rest, type, wide_compound_get(cell, type, now).value);
	return (LsmSlice){rest.bytes, rest.len};
}

int64
wide_cell_next_expiry(const LsmCell *cell, const WideCellType *type, int64 after)
{
	int64 next = cell->expiry;

	if (!wide_cell_is_stamped(cell, type))
		return next;
	if (header_of(cell).first_expiry > after)
		return Min(next, header_of(cell).first_expiry);

	for (StampReader reader = stamps_of(cell); reader.at < reader.end;)
	{
		int64 expiry = read_stamp(&reader).expiry;

		if (expiry > after)
			next = Min(next, expiry);
	}
	return next;
}

/* ---- Writing ---- */

static void
write_difference(StringInfo out, int64 value, int64 *last)
{
	uint64 difference = (uint64) value - (uint64) *last;
	uint64 zigzag = (difference << 1) ^ -(difference >> 63);

	for (; zigzag >= 0x80; zigzag >>= 7)
		appendStringInfoCharMacro(out, (char) (zigzag | 0x80));
	appendStringInfoCharMacro(out, (char) zigzag);
	*last = value;
}

static void
write_stamps(StringInfo out, WideCompound compound)
{
	int64 time = 0;
	int64 expiry = 0;

	for (const LsmCell *stamp = compound.stamps; stamp < compound.stamps + compound.count; stamp++)
	{
		bool expires = stamp->expiry != LSM_NEVER;
		int flags = (stamp->dated ? STAMP_DATED : 0) | (stamp->time != time ? STAMP_TIME : 0) |
					(expires ? STAMP_EXPIRES : 0) |
					(expires && stamp->expiry != expiry ? STAMP_EXPIRY : 0);

		appendStringInfoCharMacro(out, (char) flags);
		if (flags & STAMP_TIME)
			write_difference(out, stamp->time, &time);
		if (flags & STAMP_EXPIRY)
			write_difference(out, stamp->expiry, &expiry);
	}
}

void
wide_compound_set(LsmCell *cell, const WideCellType *type, WideCompound compound)
{
	Header header = {WIDE_STAMPED_MAGIC, 0, LSM_NEVER};
	bool alike = true;

	cell->kind = LSM_CELL_NULL;
	cell->expiry = compound.count > 0 ? PG_INT64_MIN : LSM_NEVER;
	if (compound.count == 0)
		return;

	for (const LsmCell *stamp = compound.stamps; stamp < compound.stamps + compound.count; stamp++)
	{
		header.first_expiry = Min(header.first_expiry, stamp->expiry);
		cell->expiry = Max(cell->expiry, stamp->expiry);
		alike &= stamp->time == cell->time && stamp->dated == cell->dated;
	}
	wide_cell_set(cell, type, compound.value);
	if (alike && header.first_expiry == cell->expiry)
		return;

	StringInfoData out;

	header.length = cell->len;
	initStringInfo(&out);
	appendBinaryStringInfo(&out, (const char *) &header, sizeof(Header));
	appendBinaryStringInfo(&out, (const char *) cell->bytes, (int) cell->len);
	write_stamps(&out, compound);
	cell->bytes = (const uint8 *) out.data;
	cell->len = out.len;
}

void
wide_cell_level_expiries(LsmCell *cell, const WideCellType *type, int64 now)
{
	if (!wide_cell_is_stamped(cell, type) || header_of(cell).first_expiry == cell->expiry)
		return;

	WideCompound compound = wide_compound_get(cell, type, now);

	for (int i = 0; i < compound.count; i++)
		compound.stamps[i].expiry = cell->expiry;
	wide_compound_set(cell, type, compound);
}

void
wide_cell_spend_elements(LsmCell *cell, const WideCellType *type, int64 time)
{
	int64 next = wide_cell_next_expiry(cell, type, WIDE_SPENT);

	if (next > time || next == cell->expiry)
		return;

	WideCompound compound = wide_compound_get(cell, type, PG_INT64_MIN);
	int64 expiry = cell->expiry;

	for (LsmCell *stamp = compound.stamps; stamp < compound.stamps + compound.count; stamp++)
		if (stamp->expiry <= time && stamp->expiry < expiry)
			stamp->expiry = WIDE_SPENT;
	wide_compound_set(cell, type, compound);
}
