/*
 * run_fuzz.c
 *	  A run: its index, block heads, filter and list of symbol tables.
 *
 *	  input := slice key, varint origin, the root's words as varints, the bytes from origin on
 */
#include "stored.h"

static void
sample(LsmBuffer *input)
{
	/* Of a run long enough for a symbol table, only the end is kept. */
	bool with_table = one_in(40);
	RecordList list = with_table ? random_texts(input->arena, 9000)
								 : random_records(input->arena, random_between(1, 60));
	MemoryRun *run = memory_run_of(input->arena, &list);
	LsmRunRoot root = run->root;
	LsmSlice key = list.records[with_table ? list.count - 1 : random_below(list.count)].key;
	uint64_t origin = 0;

	if (with_table)
		CHECK_OK(lsm_run_offset(input->arena, &run->source, &root, key, &origin));
	lsm_put_slice(input, key);
	lsm_put_varint(input, origin);
	lsm_put_varint(input, root.index_offset);
	lsm_put_varint(input, root.index_len);
	lsm_put_varint(input, root.index_depth);
	lsm_put_varint(input, root.filter_offset);
	lsm_put_varint(input, root.filter_len);
	lsm_put_bytes(input, run->bytes.data + origin, root.size - origin);
}

STORED_FUZZER(sample, 40000)

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint16_t columns[] = {0, 2};
	LsmArena *arena = fake_arena();
	MemoryRun *run = memory_run(arena);
	LsmReader in = lsm_reader(lsm_slice(data, size));
	LsmSlice key = lsm_get_slice(&in);
	uint64_t offset;
	bool maybe;

	run->origin = lsm_get_varint(&in) & UINT32_MAX;
	run->root.index_offset = lsm_get_varint(&in);
	run->root.index_len = lsm_get_varint(&in);
	run->root.index_depth = lsm_get_varint(&in);
	run->root.filter_offset = lsm_get_varint(&in);
	run->root.filter_len = lsm_get_varint(&in);
	run->root.size = run->origin + lsm_remaining(&in);
	lsm_put_bytes(&run->bytes, in.at, lsm_remaining(&in));

	walk_run(run, (LsmCursorOptions){0});
	walk_run(run, (LsmCursorOptions){.lower = key, .reverse = true});
	walk_run(run, (LsmCursorOptions){.upper = key, .reverse = true, .projection = {columns, 2}});
	lsm_run_offset(arena, &run->source, &run->root, key, &offset);
	lsm_run_may_hold(&run->source, &run->root, size, &maybe);
	lsm_run_check_filter(&run->source, &run->root);
	lsm_env_arena_destroy(arena);
	return 0;
}
