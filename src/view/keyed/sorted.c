/*
 * sorted.c
 *	  Records of a view, put in key order.
 *
 * A batch keeps one record of each key, so each key gets a serial number after it.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "src/host/store.h"
#include "src/row/batch.h"
#include "src/view/keyed/sorted.h"

WideSorted *
wide_sorted_begin(int kilobytes)
{
	WideSorted *sorted = palloc(sizeof(WideSorted));

	*sorted = (WideSorted){.batch = lsm_batch_create(wide_arena(CurrentMemoryContext)),
						   .kilobytes = kilobytes};
	return sorted;
}

void
wide_sorted_end(WideSorted *sorted)
{
	lsm_batch_destroy(sorted->batch);
}

void
wide_sorted_add(void *arg, const LsmRecord *record)
{
	WideSorted *sorted = arg;
	LsmRecord numbered = *record;
	uint8 *key = palloc(record->key.len + sizeof(sorted->count));

	memcpy(key, record->key.data, record->key.len);
	memcpy(key + record->key.len, &sorted->count, sizeof(sorted->count));
	numbered.key = (LsmSlice){key, record->key.len + sizeof(sorted->count)};
	wide_batch_add(sorted->batch, &numbered, sorted->kilobytes);
	pfree(key);
	sorted->count++;
}

const LsmRecord *
wide_sorted_first(WideSorted *sorted)
{
	lsm_batch_rewind(sorted->batch);
	return wide_sorted_next(sorted);
}

const LsmRecord *
wide_sorted_next(WideSorted *sorted)
{
	const LsmRecord *numbered = lsm_batch_next(sorted->batch);

	CHECK_FOR_INTERRUPTS();
	if (numbered == NULL)
		return NULL;
	sorted->record = *numbered;
	sorted->record.key.len -= sizeof(sorted->count);
	return &sorted->record;
}
