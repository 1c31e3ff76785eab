/*
 * store_fuzz.c
 *	  A whole store: metapage, manifest, pages and logs, under every kind of call.
 *
 *	  input := (u16 length, the start of a page) for each page
 *
 * A call may return any status or fail through the seam, but must come to an end.
 */
#include "stored.h"
#include "world.h"

#define MAX_PAGES 200
#define MAX_CALLS 200000
#define POOL_SIZE ((size_t) 200 * 1024)

static void
sample(LsmBuffer *input)
{
	World world;

	world_init_small(&world, 6, 10);
	for (uint32_t page = 0; page < world.env->npages; page++)
	{
		uint8_t copy[LSM_PAGE_SIZE];
		uint16_t len = LSM_PAGE_SIZE;

		memcpy(copy, lsm_env_pin(world.env, page), len);
		lsm_env_unpin(world.env);
		while (len > 0 && copy[len - 1] == 0)
			len--;
		lsm_put16(input, len);
		lsm_put_bytes(input, copy, len);
	}
	world_destroy(&world);
}

STORED_FUZZER(sample, 8192)

typedef struct Subject
{
	Lsm *db;
	LsmArena *arena;
	LsmView view;
	LsmHorizon horizon;
	LsmRecord *row; /* some row of the store */
} Subject;

static bool
sees_most(const LsmView *view, LsmXid xid, uint32_t cid)
{
	return xid % 4 != 0;
}

static void
ignore_fault(void *arg, const char *fault)
{
}

static void
scan_range(Subject *subject, LsmRange range, bool reverse)
{
	LsmScanOptions options = {.view = &subject->view, .reverse = reverse};
	LsmScan *scan = lsm_scan_create(subject->db, subject->arena, &options);
	const LsmRecord *record;

	if (lsm_scan_seek(scan, &range) != LSM_OK)
		return;
	while (lsm_scan_next(scan, &record) == LSM_OK && record != NULL)
	{
		check_form(record);
		subject->row = lsm_record_copy(subject->arena, record);
	}
	if (subject->row != NULL)
		lsm_scan_get(scan, subject->row->key, subject->row->partition_len, &record);
}

static void
read_store(void *arg)
{
	Subject *subject = arg;
	LsmInfo info;

	lsm_verify(subject->db, ignore_fault, NULL);
	lsm_info(subject->db, subject->arena, &info);
	scan_range(subject, (LsmRange){0}, false);
	if (subject->row != NULL)
		scan_range(subject, (LsmRange){.partition = lsm_partition(subject->row)}, true);
}

static void
write_store(void *arg)
{
	Subject *subject = arg;
	LsmGuard guard = {.view = &subject->view, .undated = true};
	LsmRecord record = {.key = lsm_slice("any key at all", 14), .partition_len = 10};
	LsmBatch *batch = lsm_batch_create(subject->arena);
	LsmVerdict verdict;
	int written;

	if (subject->row != NULL)
		record = *subject->row;
	record.xid = 2;
	lsm_write(subject->db, &record, 1, &guard, &written, &verdict);
	lsm_batch_add(batch, &record);
	lsm_load(subject->db, batch, &guard, &verdict);
}

static void
maintain_store(void *arg)
{
	Subject *subject = arg;
	bool worked;

	lsm_maintain(subject->db, &subject->horizon, &worked);
	lsm_freeze(subject->db, &subject->horizon, subject->horizon.xmin);
	lsm_compact(subject->db, &subject->horizon);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const LsmOptions options = {.log_size = 4096, .piece_size = 200};
	LsmEnv *env = fake_file_create();
	LsmReader in = lsm_reader(lsm_slice(data, size));
	Subject subject = {.arena = fake_arena(),
					   .view = {sees_most, 1, 1020},
					   .horizon = {.xmin = 1006, .time = 1020}};

	for (uint32_t page = 0; page < MAX_PAGES && lsm_remaining(&in) >= 2; page++)
	{
		size_t len = lsm_load16(lsm_get_bytes(&in, 2).data) % (LSM_PAGE_SIZE + 1);
		LsmSlice bytes = lsm_get_bytes(&in, LSM_MIN(len, lsm_remaining(&in)));

		if (bytes.len > 0)
			lsm_env_write(env, page, bytes.data, bytes.len);
	}
	fake_xids_reset();
	fake_pool_reset(POOL_SIZE);
	subject.db = lsm_open(env, subject.arena, &options);

	fake_process->fail_in = MAX_CALLS;
	fake_try(read_store, &subject);
	fake_try(write_store, &subject);
	fake_try(maintain_store, &subject);
	CHECK(fake_process->fail_in > 0);
	fake_process->fail_in = 0;

	lsm_env_arena_destroy(subject.arena);
	fake_file_destroy(env);
	return 0;
}
