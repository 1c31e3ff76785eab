/*
 * cell.c
 *	  Datums to and from the values of cells.
 *
 * Numbers are stored as words, which runs pack tightly.  Everything else is the
 * bytes that a heap would hold, whole and uncompressed: runs compress a column's
 * values together, and nothing stored may point into another table's TOAST.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "fmgr.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/types/compound.h"

#define ROW_SPACE_SIZE 4096

WideCellType
wide_cell_type(Form_pg_attribute attribute)
{
	WideCellType type = {.typlen = attribute->attlen};
	Oid base = attribute->attisdropped ? InvalidOid : getBaseType(attribute->atttypid);

	if (base == FLOAT4OID)
		type.form = WIDE_FORM_FLOAT4;
	else if (base == FLOAT8OID)
		type.form = WIDE_FORM_FLOAT8;
	else if (attribute->attbyval)
		type.form = WIDE_FORM_INT;
	else if (attribute->attlen > 0)
		type.form = WIDE_FORM_FIXED;
	else
		type.form = WIDE_FORM_VARLENA;

	if (base == JSONBOID)
		type.compound = WIDE_COMPOUND_JSON;
	else if (type.form == WIDE_FORM_VARLENA && type_is_array(base))
		type.compound = WIDE_COMPOUND_ARRAY;
	else if (type.form == WIDE_FORM_VARLENA && type_is_rowtype(base))
		type.compound = WIDE_COMPOUND_RECORD;
	return type;
}

/* The bits of a Datum above its type's length are not always the same. */
static int64
sign_extended(Datum value, int typlen)
{
	switch (typlen)
	{
		case 1:
			return (int8) DatumGetChar(value);
		case 2:
			return DatumGetInt16(value);
		case 4:
			return DatumGetInt32(value);
		default:
			return DatumGetInt64(value);
	}
}

static void
set_word(LsmCell *cell, LsmCellKind kind, const void *word)
{
	cell->kind = kind;
	cell->len = 0;
	memcpy(&cell->word, word, sizeof(cell->word));
}

static void
set_bytes(LsmCell *cell, const void *bytes, Size len)
{
	cell->kind = LSM_CELL_BYTES;
	cell->len = len;
	cell->bytes = bytes;
}

void
wide_cell_set(LsmCell *cell, const WideCellType *type, Datum value)
{
	switch (type->form)
	{
		case WIDE_FORM_INT:
			set_word(cell, LSM_CELL_INT, &(int64){sign_extended(value, type->typlen)});
			break;
		case WIDE_FORM_FLOAT4:
			set_word(cell, LSM_CELL_FLOAT, &(float8){DatumGetFloat4(value)});
			break;
		case WIDE_FORM_FLOAT8:
			set_word(cell, LSM_CELL_FLOAT, &(float8){DatumGetFloat8(value)});
			break;
		case WIDE_FORM_FIXED:
			set_bytes(cell, DatumGetPointer(value), type->typlen);
			break;
		case WIDE_FORM_VARLENA:
		{
			struct varlena *plain = (struct varlena *) DatumGetPointer(value);

			if (unlikely(VARATT_IS_EXTERNAL(plain) || VARATT_IS_COMPRESSED(plain)))
				plain = pg_detoast_datum_packed(plain);
			set_bytes(cell, VARDATA_ANY(plain), VARSIZE_ANY_EXHDR(plain));
			break;
		}
	}
}

static MemoryContext
row_space_overflow(WideRowSpace *space)
{
	if (space->overflow == NULL)
		space->overflow =
			AllocSetContextCreate(space->context, "wide_fdw large values", ALLOCSET_DEFAULT_SIZES);
	return space->overflow;
}

static pg_noinline void *
row_space_grow(WideRowSpace *space, Size size)
{
	if (space->data == NULL && size <= ROW_SPACE_SIZE)
	{
		space->data = MemoryContextAlloc(space->context, ROW_SPACE_SIZE);
		space->size = ROW_SPACE_SIZE;
		space->used = size;
		return space->data;
	}
	return MemoryContextAlloc(row_space_overflow(space), size);
}

static inline void *
row_space_alloc(WideRowSpace *space, Size size)
{
	size = MAXALIGN(size);
	if (unlikely(size > space->size - space->used))
		return row_space_grow(space, size);

	char *result = space->data + space->used;

	space->used += size;
	return result;
}

static inline Datum
varlena_of(LsmSlice bytes, WideRowSpace *space)
{
	struct varlena *value = row_space_alloc(space, VARHDRSZ + bytes.len);

	SET_VARSIZE(value, VARHDRSZ + bytes.len);
	if (bytes.len > 0)
		memcpy(VARDATA(value), bytes.data, bytes.len);
	return PointerGetDatum(value);
}

static pg_noinline Datum
unexpired_elements(const LsmCell *cell, const WideCellType *type, WideRowSpace *space)
{
	MemoryContext caller = MemoryContextSwitchTo(row_space_overflow(space));
	LsmSlice bytes = wide_stamped_value(cell, type, space->now);

	MemoryContextSwitchTo(caller);
	return varlena_of(bytes, space);
}

/* What wide_cell_get() does for a value that is more than its cell's word. */
Datum
wide_cell_convert(const LsmCell *cell, const WideCellType *type, WideRowSpace *space)
{
	if (cell->kind == LSM_CELL_BYTES)
	{
		if (unlikely(wide_cell_is_stamped(cell, type)))
			return unexpired_elements(cell, type, space);
		if (type->form == WIDE_FORM_VARLENA)
			return varlena_of((LsmSlice){cell->bytes, cell->len}, space);
		if (type->form == WIDE_FORM_FIXED && cell->len == (uint32) type->typlen)
			return PointerGetDatum(
				memcpy(row_space_alloc(space, cell->len), cell->bytes, cell->len));
	}
	else if (cell->kind == LSM_CELL_FLOAT)
	{
		float8 value;

		memcpy(&value, &cell->word, sizeof(value));
		if (type->form == WIDE_FORM_FLOAT8)
			return Float8GetDatum(value);
		if (type->form == WIDE_FORM_FLOAT4)
			return Float4GetDatum((float4) value);
	}
	ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
			errmsg("stored value of column %d does not match its type", cell->column));
}
