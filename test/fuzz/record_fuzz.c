/*
 * record_fuzz.c
 *	  A record as the log holds it.  One that decodes must survive a round trip.
 */
#include "storage/record/record.h"
#include "stored.h"

static const LsmProjection everything = {NULL, 0};

static void
put_record(LsmBuffer *to, const LsmRecord *record)
{
	uint8_t *end = lsm_record_encode(lsm_buffer_reserve(to, lsm_record_bound(record)), record);

	to->len = (size_t) (end - to->data);
	CHECK(to->len <= lsm_record_bound(record));
}

static bool
decode(LsmArena *arena, LsmSlice encoded, const LsmProjection *projection, LsmRecord *record)
{
	LsmSlice body;

	return lsm_record_decode_head(encoded, record, &body) &&
		   lsm_record_decode_body(body, projection, &(LsmBuffer){.arena = arena}, record);
}

static void
sample(LsmBuffer *input)
{
	put_record(input, random_records(input->arena, 1).records);
}

STORED_FUZZER(sample, 2048)

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint16_t columns[] = {0, 2, 3, 900};
	const LsmProjection some = {columns, LENGTH(columns)};
	LsmBuffer again = {.arena = fake_arena()};
	LsmRecord record;
	LsmRecord projected;

	if (decode(again.arena, lsm_slice(data, size), &everything, &record))
	{
		put_record(&again, &record);
		CHECK(decode(again.arena, lsm_buffer_slice(&again), &some, &projected));
		check_cells(&projected, &record, some);

		/* Only a log has range tombstones and borrowed values, which no cursor hands out. */
		if (record.kind == LSM_DELETE_RANGE)
			record.kind = LSM_DELETE;
		for (int i = 0; i < record.ncells; i++)
			if (record.cells[i].kind == LSM_CELL_BORROWED)
				record.cells[i].kind = LSM_CELL_NULL;
		check_form(&record);
	}
	lsm_env_arena_destroy(again.arena);
	return 0;
}
