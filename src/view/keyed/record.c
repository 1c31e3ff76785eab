/*
 * record.c
 *	  Comparing and hashing the records of a view.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "src/view/keyed/record.h"

int64
wide_birth(const LsmRecord *record, int64 from)
{
	const LsmCell *cell = wide_record_cell(record, WIDE_CELL_BIRTH);

	return cell != NULL ? Max(cell->expiry, from) : from;
}

/* The next cell, from *index on, that has a value at the time. */
static const LsmCell *
next_value(const LsmRecord *record, int *index, int64 time)
{
	while (*index < record->ncells)
	{
		const LsmCell *cell = &record->cells[(*index)++];

		if (wide_cell_has_value(cell, time))
			return cell;
	}
	return NULL;
}

bool
wide_same_row(const LsmRecord *a, const LsmRecord *b, int64 from, const Bitmapset *timed)
{
	if (a->expiry != b->expiry || wide_birth(a, from) != wide_birth(b, from))
		return false;

	for (int i = 0, j = 0;;)
	{
		const LsmCell *x = next_value(a, &i, from);
		const LsmCell *y = next_value(b, &j, from);

		if (x == NULL || y == NULL)
			return x == y;
		if (x->column != y->column || x->kind != y->kind ||
			Min(x->expiry, a->expiry) != Min(y->expiry, b->expiry) ||
			(x->time != y->time && bms_is_member(x->column, timed)))
			return false;
		if (x->kind == LSM_CELL_BYTES
				? x->len != y->len || (x->len > 0 && memcmp(x->bytes, y->bytes, x->len) != 0)
				: x->word != y->word)
			return false;
	}
}

uint64
wide_hash_record(const LsmRecord *record)
{
	uint64 hash = hash_bytes_extended(record->key.data, (int) record->key.len, 0);

	for (int i = 0; i < record->ncells; i++)
	{
		const LsmCell *cell = &record->cells[i];

		hash = hash_bytes_uint32_extended(cell->column, hash);
		if (cell->kind == LSM_CELL_BYTES)
			hash = hash_bytes_extended(cell->bytes, (int) cell->len, hash);
		else if (cell->kind != LSM_CELL_NULL)
			hash = hash_bytes_extended((const uint8 *) &cell->word, sizeof(cell->word), hash);
	}
	return hash;
}
