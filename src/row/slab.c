/*
 * slab.c
 *	  The columns of many rows at once, as vectors.
 *
 * A column comes from cells, from a field of the clustering key, or, if a partition's
 * rows share it, from the row before the slab.
 */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "src/compat.h"
#include "src/row/slab.h"
#include "src/types/field.h"

/* Where a column is not null. */
typedef struct WideValues
{
	uint64 serial; /* of the slab that this is about */
	LsmMask valued;
	LsmMask implied; /* those of them that do not store their value */
	LsmCell value;	 /* which is this */
} WideValues;

typedef struct Vector
{
	WideOperand operand;
	uint64 serial; /* of the slab whose numbers it has */
	LsmNumber numbers[LSM_VECTOR_ROOM];
} Vector;

/* Whether all the rows of a partition have just the same value in a column. */
static bool
column_is_shared(const WideTable *table, AttrNumber attnum)
{
	const WideColumn *column = &table->columns[attnum - 1];
	int key = column->key_index;

	return column->is_static ||
		   (key >= 0 && key < table->npartition && !wide_key_may_be_lossy(&table->keys[key]));
}

/* False unless a key column is an integer at a fixed place in the clustering key. */
static bool
locate_field(const WideTable *table, int key, LsmOperand *field)
{
	const WideKeyColumn *column = &table->keys[key];

	*field = (LsmOperand){
		.kind = LSM_FIELDS, .width = column->type->width, .inverted = column->descending};
	for (int i = table->npartition; i < key; i++)
	{
		if (table->keys[i].type->width == 0)
			return false;
		field->offset += table->keys[i].type->width;
	}
	return key >= table->npartition && column->base_type != BOOLOID &&
		   table->columns[column->attnum - 1].type.form == WIDE_FORM_INT;
}

static LsmOperand
cell_operand(const WideTable *table, WideOperand operand)
{
	bool integers = table->columns[operand.attnum - 1].type.form == WIDE_FORM_INT;

	return (LsmOperand){.kind = operand.length ? LSM_LENGTHS
								: integers	   ? LSM_INTEGERS
											   : LSM_REALS,
						.column = operand.attnum};
}

bool
wide_stored_operand(const WideTable *table, WideOperand operand, LsmOperand *stored)
{
	const WideColumn *column = &table->columns[operand.attnum - 1];

	if (column->key_index >= 0)
		return locate_field(table, column->key_index, stored);
	*stored = cell_operand(table, operand);
	return !column->is_static && !wide_column_may_be_missing(column);
}

bool
wide_slab_can_match(const WideTable *table, AttrNumber attnum)
{
	return table->columns[attnum - 1].key_index < 0 || column_is_shared(table, attnum);
}

bool
wide_slab_has_numbers(const WideTable *table, WideOperand operand)
{
	LsmOperand field;

	return wide_slab_can_match(table, operand.attnum) ||
		   wide_stored_operand(table, operand, &field);
}

void
wide_slab_use(WideSlab *slab, AttrNumber attnum)
{
	if (slab->values == NULL)
		slab->values =
			MemoryContextAllocZero(slab->context, slab->table->natts * sizeof(WideValues *));
	if (slab->values[attnum - 1] == NULL)
		slab->values[attnum - 1] = MemoryContextAllocZero(slab->context, sizeof(WideValues));
	slab->one_partition |= column_is_shared(slab->table, attnum);
}

bool
wide_slab_take(WideSlab *slab, WideReader *reader, const TupleTableSlot *leader)
{
	slab->reader = reader;
	slab->leader = leader;
	slab->serial++;
	wide_reader_slab(reader, slab->one_partition, &slab->rows);
	return slab->rows.count > 0;
}

static void
find_values(const WideSlab *slab, AttrNumber attnum, WideValues *values)
{
	const WideColumn *column = &slab->table->columns[attnum - 1];

	values->valued = values->implied = (LsmMask){0};
	values->value = column->missing;
	if (column_is_shared(slab->table, attnum))
	{
		if (slab->leader->tts_isnull[attnum - 1])
			return;
		values->implied = lsm_mask_of_first(slab->rows.count);
		wide_cell_set(&values->value, &column->type, slab->leader->tts_values[attnum - 1]);
	}
	else if (column->key_index >= 0)
		values->valued = lsm_mask_of_first(slab->rows.count);
	else
	{
		lsm_slab_cells(&slab->rows, attnum, &values->valued, &values->implied);
		if (column->missing.kind <= LSM_CELL_NULL)
			values->implied = (LsmMask){0};
	}
	lsm_mask_add(&values->valued, &values->implied);
}

static const WideValues *
values_of(WideSlab *slab, AttrNumber attnum)
{
	WideValues *values = slab->values[attnum - 1];

	if (values->serial != slab->serial)
		find_values(slab, attnum, values);
	values->serial = slab->serial;
	return values;
}

const LsmMask *
wide_slab_valued(WideSlab *slab, AttrNumber attnum)
{
	return &values_of(slab, attnum)->valued;
}

static void
decode(WideSlab *slab, Vector *vector)
{
	WideOperand operand = vector->operand;
	LsmOperand stored;
	bool complete = wide_stored_operand(slab->table, operand, &stored);

	if (!column_is_shared(slab->table, operand.attnum))
		wide_reader_check(slab->reader, lsm_slab_numbers(&slab->rows, &stored, vector->numbers));
	if (complete)
		return;

	const WideValues *values = values_of(slab, operand.attnum);
	LsmNumber implied = {operand.length ? values->value.len : values->value.word};

	for (int row = 0; (row = lsm_mask_find(&values->implied, row, true)) < LSM_SLAB_ROWS;)
		for (int end = lsm_mask_find(&values->implied, row, false); row < end; row++)
			vector->numbers[row] = implied;
}

static Vector *
find_vector(WideSlab *slab, WideOperand operand)
{
	foreach_ptr(Vector, vector, slab->vectors)
	{
		if (vector->operand.attnum == operand.attnum && vector->operand.length == operand.length)
			return vector;
	}

	MemoryContext caller = MemoryContextSwitchTo(slab->context);
	Vector *vector = palloc0(sizeof(Vector));

	vector->operand = operand;
	slab->vectors = lappend(slab->vectors, vector);
	MemoryContextSwitchTo(caller);
	return vector;
}

const LsmNumber *
wide_slab_numbers(WideSlab *slab, WideOperand operand)
{
	Vector *vector = find_vector(slab, operand);

	if (vector->serial != slab->serial)
		decode(slab, vector);
	vector->serial = slab->serial;
	return vector->numbers;
}

void
wide_slab_match(WideSlab *slab, AttrNumber attnum, const LsmCell *value, LsmMask *rows)
{
	const WideValues *values = values_of(slab, attnum);
	LsmMask same = *rows;

	lsm_mask_keep(&same, &values->implied, false);
	if (!column_is_shared(slab->table, attnum))
		wide_reader_check(
			slab->reader,
			lsm_slab_match(&slab->rows, attnum, (LsmSlice){value->bytes, value->len}, &same));
	if (values->value.kind == LSM_CELL_BYTES && values->value.len == value->len &&
		(value->len == 0 || memcmp(values->value.bytes, value->bytes, value->len) == 0))
		lsm_mask_add(&same, &values->implied);
	lsm_mask_keep(rows, &same, true);
}

LsmSlice
wide_slab_key(const WideSlab *slab, int row)
{
	LsmSlice key;

	wide_reader_check(slab->reader, lsm_slab_key(&slab->rows, row, &key));
	return key;
}
