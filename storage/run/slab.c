/*
 * slab.c
 *	  The columns and key fields of a block's rows, as vectors.
 *
 * The row before a slab was loaded, so its block's columns are in memory, and
 * nothing here but lsm_block_fails() reads a page.
 */
#include "storage/run/slab.h"

#include "storage/codec/numbers.h"

static LsmColumn *
find_column(const LsmSlab *slab, uint16_t number)
{
	LsmColumn *column = slab->block->columns;

	while (column->column != number)
		column++;
	return column;
}

/* ---- Which rows have values ---- */

static void
drop_expired(const LsmSlab *slab, LsmColumn *column, const LsmMask *present, LsmMask *valued)
{
	LsmNumber expiries[LSM_VECTOR_ROOM];
	LsmNumber offsets[LSM_VECTOR_ROOM];
	LsmMask expired;

	lsm_ints_unpack(&slab->block->fields[LSM_ROW_EXPIRY], slab->first, slab->count, expiries);
	lsm_ints_unpack(&column->expiries, lsm_bits_rank(&column->present, (unsigned) slab->first),
					lsm_mask_count(present, 0, slab->count), offsets);
	for (int row = 0, i = 0; row < slab->count; row++)
		if (lsm_mask_has(present, row))
			expiries[row].integer =
				(int64_t) ((uint64_t) expiries[row].integer + (uint64_t) offsets[i++].integer);
	lsm_numbers_within(expiries, slab->count, false, (LsmInterval){{INT64_MIN}, {slab->now}},
					   &expired);
	lsm_mask_keep(valued, &expired, false);
}

void
lsm_slab_cells(const LsmSlab *slab, uint16_t number, LsmMask *valued, LsmMask *absent)
{
	LsmColumn *column = find_column(slab, number);
	LsmMask present = lsm_bits_mask(&column->present, slab->first, slab->count);

	*valued = lsm_bits_mask(&column->valued, slab->first, slab->count);
	*absent = lsm_mask_of_first(slab->count);
	lsm_mask_keep(absent, &present, false);
	if (lsm_mask_find(valued, 0, true) < slab->count && column->has_expiries)
		drop_expired(slab, column, &present, valued);
}

/* ---- Strings ---- */

/* Of so many entries from first on.  False if they are damaged. */
static bool
entry_lengths(LsmStrings *strings, int first, int count, LsmNumber *to)
{
	bool ascending = true;

	if (strings->width >= 0)
	{
		for (int i = 0; i < count; i++)
			to[i].integer = strings->width;
		return true;
	}

	lsm_ints_unpack(&strings->entries, first, count + 1, to);
	for (int i = 0; i < count; i++)
		ascending &= to[i].integer <= to[i + 1].integer;
	if (!ascending || to[0].integer < 0 || (uint64_t) to[count].integer > strings->heap.len)
		return false;
	if (strings->code_width > 0)
		lsm_decode_places(strings->symbols, strings->heap.data, to, count + 1);
	for (int i = 0; i < count; i++)
		to[i].integer = to[i + 1].integer - to[i].integer;
	return true;
}

static bool
string_lengths(LsmStrings *strings, int first, int count, LsmNumber *to)
{
	LsmNumber lengths[LSM_VECTOR_ROOM];

	if (!strings->has_codes)
		return entry_lengths(strings, first, count, to);
	if (!entry_lengths(strings, 0, (int) strings->nentries, lengths))
		return false;
	lsm_ints_unpack(&strings->codes, first, count, to);
	for (int i = 0; i < count; i++)
	{
		if ((uint64_t) to[i].integer >= strings->nentries)
			return false;
		to[i] = lengths[to[i].integer];
	}
	return true;
}

LsmStatus
lsm_slab_match(const LsmSlab *slab, uint16_t number, LsmSlice string, LsmMask *rows)
{
	LsmColumn *column = find_column(slab, number);
	LsmStrings *strings = &column->strings;
	enum
	{
		UNTRIED,
		SAME,
		OTHER
	};
	uint8_t verdicts[LSM_BLOCK_ROWS] = {UNTRIED}; /* by entry, so that each is compared once */

	for (int row = -1; (row = lsm_mask_find(rows, row + 1, true)) < slab->count;)
	{
		if (column->kind != LSM_CELL_BYTES)
			return lsm_block_damaged(slab->block, "column is of the wrong kind");

		int i = lsm_bits_rank(&column->valued, (unsigned) (slab->first + row));
		uint64_t entry = strings->has_codes ? lsm_ints_get(&strings->codes, i) : (uint64_t) i;

		if (entry >= LSM_BLOCK_ROWS || verdicts[entry] == UNTRIED)
		{
			LsmSlice found = lsm_strings_get(strings, i);

			if (found.data == NULL)
				return lsm_block_damaged(slab->block, "invalid cell");
			verdicts[entry] = lsm_equal(found, string) ? SAME : OTHER;
		}
		rows->words[row / 64] &= ~((uint64_t) (verdicts[entry] == OTHER) << (row % 64));
	}
	return LSM_OK;
}

/* ---- Keys ---- */

LsmStatus
lsm_slab_key(const LsmSlab *slab, int row, LsmSlice *key)
{
	LsmRecord record;

	LSM_TRY(lsm_block_get(slab->block, slab->first + row, &record));
	*key = record.key;
	return LSM_OK;
}

/* The lane that is just this field, or NULL. */
static LsmInts *
find_lane(const LsmBlock *block, const LsmOperand *field)
{
	int offset = 0;

	for (int i = 0; i < block->shape.nlanes; offset += block->shape.widths[i++])
		if (offset == field->offset && block->shape.widths[i] == field->width)
			return &block->lanes[i];
	return NULL;
}

/* A lane of 8 bytes is stored with its sign restored, and a narrower one as it is. */
static inline int64_t
field_value(const LsmOperand *field, int64_t lane)
{
	uint64_t bias = field->width < 8 ? UINT64_C(1) << (8 * field->width - 1) : 0;

	return (int64_t) (((uint64_t) lane - bias) ^ (field->inverted ? UINT64_MAX : 0));
}

/* What the lane would have held, had the run's writer been given that shape. */
static LsmStatus
cut_lane(const LsmSlab *slab, const LsmOperand *field, LsmNumber *to)
{
	for (int row = 0; row < slab->count; row++)
	{
		LsmRecord record;
		uint64_t lane = 0;

		LSM_TRY(lsm_block_get(slab->block, slab->first + row, &record));

		size_t start = record.partition_len + field->offset;

		if (start + field->width > record.key.len)
			return lsm_block_damaged(slab->block, "clustering key is too short");
		for (size_t i = start; i < start + field->width; i++)
			lane = lane << 8 | record.key.data[i];
		to[row].integer = (int64_t) (field->width == 8 ? lane ^ LSM_SIGN_BIT : lane);
	}
	return LSM_OK;
}

static LsmStatus
unpack_fields(const LsmSlab *slab, LsmOperand field, LsmNumber *to)
{
	const LsmBits *laned = &slab->block->laned;
	LsmInts *lane = find_lane(slab->block, &field);
	LsmMask rows = lsm_bits_mask(laned, slab->first, slab->count);
	int count = slab->count;

	if (lane != NULL && lsm_mask_find(&rows, 0, false) == count)
		lsm_ints_unpack(lane, lsm_bits_rank(laned, (unsigned) slab->first), count, to);
	else
		LSM_TRY(cut_lane(slab, &field, to));
	for (int i = 0; i < count; i++)
		to[i].integer = field_value(&field, to[i].integer);
	return LSM_OK;
}

/* ---- Numbers ---- */

static LsmCellKind
kind_of_cells(const LsmOperand *operand)
{
	if (operand->kind == LSM_LENGTHS)
		return LSM_CELL_BYTES;
	return operand->kind == LSM_REALS ? LSM_CELL_FLOAT : LSM_CELL_INT;
}

LsmStatus
lsm_slab_numbers(const LsmSlab *slab, const LsmOperand *operand, LsmNumber *numbers)
{
	if (operand->kind == LSM_FIELDS)
		return unpack_fields(slab, *operand, numbers);

	LsmColumn *column = find_column(slab, operand->column);
	int count = slab->count;
	LsmMask valued;

	if (column->valued.count < slab->block->nrows)
	{
		valued = lsm_bits_mask(&column->valued, slab->first, slab->count);
		count = lsm_mask_count(&valued, 0, slab->count);
	}
	if (count == 0)
		return LSM_OK;
	if (column->kind != kind_of_cells(operand))
		return lsm_block_damaged(slab->block, "column is of the wrong kind");

	int first = lsm_bits_rank(&column->valued, (unsigned) slab->first);

	if (operand->kind == LSM_INTEGERS)
		lsm_ints_unpack(&column->ints, first, count, numbers);
	else if (operand->kind == LSM_REALS)
		lsm_floats_unpack(&column->floats, first, count, numbers);
	else if (!string_lengths(&column->strings, first, count, numbers))
		return lsm_block_damaged(slab->block, "invalid cell");
	if (count < slab->count)
		lsm_numbers_spread(numbers, &valued, count);
	return LSM_OK;
}

/* ---- Bounds ---- */

static bool
integers_fail(const LsmDemand *demand, LsmInterval bounds)
{
	int64_t least = demand->interval.least.integer;
	int64_t most = demand->interval.most.integer;

	if (demand->outside)
		return least <= bounds.least.integer && bounds.most.integer <= most;
	return bounds.most.integer < least || most < bounds.least.integer;
}

static bool
reals_fail(const LsmDemand *demand, LsmInterval bounds)
{
	double least = demand->interval.least.real;
	double most = demand->interval.most.real;

	if (demand->outside)
		return least <= bounds.least.real && bounds.most.real <= most;
	return bounds.most.real < least || most < bounds.least.real;
}

static bool
fields_fail(const LsmBlock *block, const LsmDemand *demand)
{
	const LsmOperand *field = &demand->operand;
	const LsmInts *lane = find_lane(block, field);

	if (lane == NULL || block->laned.count < block->nrows)
		return false;

	LsmInterval bounds = lsm_ints_bounds(lane);

	/* Bounds that are not tight may reach past what a narrow field can hold. */
	if (field->width < 8 && bounds.least.integer < 0)
		bounds.least.integer = 0;

	int64_t one = field_value(field, bounds.least.integer);
	int64_t other = field_value(field, bounds.most.integer);

	return integers_fail(demand, (LsmInterval){{LSM_MIN(one, other)}, {LSM_MAX(one, other)}});
}

static bool
values_fail(LsmColumn *column, const LsmDemand *demand)
{
	int count = column->valued.count;
	LsmNumber numbers[LSM_VECTOR_ROOM];
	LsmMask within;

	if (column->kind == LSM_CELL_INT)
		lsm_ints_unpack(&column->ints, 0, count, numbers);
	else
		lsm_floats_unpack(&column->floats, 0, count, numbers);
	lsm_numbers_within(numbers, count, column->kind == LSM_CELL_FLOAT, demand->interval, &within);
	return lsm_mask_count(&within, 0, count) == (demand->outside ? count : 0);
}

/* The bounds of deltas are loose, so the values are tried too where that may spare other columns.
 */
static bool
cells_fail(LsmColumn *column, const LsmDemand *demand, bool thorough)
{
	LsmInterval bounds;

	if (column->valued.count == 0)
		return true;
	if (column->kind != kind_of_cells(&demand->operand))
		return false;
	if (column->kind == LSM_CELL_INT
			? integers_fail(demand, lsm_ints_bounds(&column->ints))
			: lsm_floats_bounds(&column->floats, &bounds) && reals_fail(demand, bounds))
		return true;
	return thorough && values_fail(column, demand);
}

LsmStatus
lsm_block_fails(LsmBlock *block, const LsmDemand *demands, int count, bool *fails)
{
	*fails = false;
	for (const LsmDemand *demand = demands; demand < demands + count && !*fails; demand++)
	{
		LsmColumn column;

		if (demand->operand.kind == LSM_FIELDS)
			*fails = fields_fail(block, demand);
		else if (demand->operand.kind != LSM_LENGTHS)
		{
			LSM_TRY(lsm_block_column(block, demand->operand.column, &column));
			*fails = cells_fail(&column, demand, block->projection.ncolumns > count);
		}
	}
	return LSM_OK;
}
