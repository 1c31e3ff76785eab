/*
 * fault_test.c
 *	  A failure at every call through the seam, and a flip of every stored byte.
 */
#include "storage/file/page.h"
#include "world.h"

static World world;

/* ---- Failures ---- */

static void
replace_file(const LsmEnv *original)
{
	fake_file_destroy(world.env);
	world.env = fake_file_copy(original);
	world_restart(&world);
}

/* Each attempt starts from the same file and the same seed, and fails one call later. */
static void
fail_everywhere(Action action)
{
	world_init_small(&world, 10, 300);

	LsmEnv *original = fake_file_copy(world.env);
	Client *client = &world.clients[0];
	uint64_t seed = random_word();
	Model model = world.model;
	bool failed = true;

	for (long call = 1; failed; call++)
	{
		replace_file(original);
		world.labels[0] = world.labels[1] = 0;
		memcpy(world.model.values, model.values, sizeof(model.values));
		random_seed(seed);
		client->process.fail_in = call;
		failed = !client_try(client, action);
		client_end(client, !failed);

		random_seed(seed + (uint64_t) call);
		if (one_in(3))
			world_crash(&world);
		CHECK(client_try(client, act_read_all));
		CHECK(client_try(client, act_verify));
		if (one_in(3))
			world_check_compacted(&world);
	}
	fake_file_destroy(original);
	world_destroy(&world);
}

static void
test_failing_writes(void)
{
	fail_everywhere(act_write);
	fail_everywhere(act_delete_range);
	fail_everywhere(act_update);
	fail_everywhere(act_label);
}

static void
test_failing_loads(void)
{
	fail_everywhere(act_load);
}

static void
test_failing_reads(void)
{
	fail_everywhere(act_read_all);
	fail_everywhere(act_get);
}

static void
test_failing_maintenance(void)
{
	fail_everywhere(act_compact);
	fail_everywhere(one_in(2) ? act_maintain : act_freeze);
}

/* ---- Damage ---- */

static void
count_fault(void *count, const char *fault)
{
	CHECK(strstr(fault, "page") != NULL);
	++*(int *) count;
}

static void
verify_damaged(Client *client)
{
	int count = 0;

	lsm_verify(client->db, count_fault, &count);
	CHECK(count > 0);
}

/* A read may fail, or not need the damaged byte, but never gives a wrong row. */
static void
read_damaged(Client *client)
{
	View view = model_view(&world.model, 0);
	LsmScanOptions options = {.view = &view.base};
	LsmScan *scan = lsm_scan_create(client->db, client->work, &options);

	for (const ModelKey *key = world.model.keys; key < world.model.keys + world.model.nkeys; key++)
	{
		const LsmRecord *record;
		LsmStatus status = lsm_scan_get(scan, key->bytes, key->partition_len, &record);

		if (status == LSM_OK)
			model_check_read(&world.model, key, &options, record);
		else
			CHECK(status == LSM_CORRUPT || status == LSM_WRONG_FORMAT);
	}
}

static void
flip_each_byte(uint32_t page, size_t len)
{
	for (size_t offset = 0; offset < len; offset++)
	{
		uint8_t bits = (uint8_t) (one_in(2) ? 1 << random_below(8) : random_between(1, 255));

		fake_file_flip(world.env, page, offset, bits);
		CHECK(client_try(&world.clients[0], verify_damaged));
		if (one_in(8))
		{
			world_restart(&world);
			CHECK(client_try(&world.clients[0], read_damaged));
		}
		fake_file_flip(world.env, page, offset, bits);
	}
}

static size_t
length_to_last_nonzero(uint32_t page)
{
	const uint8_t *data = lsm_env_pin(world.env, page);
	size_t len = LSM_PAGE_SIZE;

	while (len > 0 && data[len - 1] == 0)
		len--;
	lsm_env_unpin(world.env);
	return len;
}

static void
test_flipped_bytes(void)
{
	world_init_small(&world, 6, 20);

	LsmArena *arena = fake_arena();
	Lsm *db = lsm_open(world.env, arena, &world.options);

	CHECK_OK(lsm_refresh(db));
	flip_each_byte(0, length_to_last_nonzero(0));
	for (const LsmLayer *layer = db->manifest.layers;
		 layer < db->manifest.layers + lsm_manifest_depth(&db->manifest); layer++)
	{
		LsmSlice payload = {NULL, LSM_PAYLOAD};

		for (uint32_t i = 0; i < lsm_layer_pages(layer) && payload.len == LSM_PAYLOAD; i++)
		{
			CHECK_OK(lsm_page_pin(db, layer, i, &payload));
			lsm_env_unpin(world.env);
			flip_each_byte(lsm_page_number(layer, i), LSM_PAGE_HEADER + payload.len);
		}
	}
	lsm_env_arena_destroy(arena);
	world_restart(&world);
	world_check(&world);
	world_destroy(&world);
}

int
main(void)
{
	static const Test tests[] = {
		{"a write fails at each call", test_failing_writes, 3},
		{"a load fails at each call", test_failing_loads, 2},
		{"a read fails at each call", test_failing_reads, 2},
		{"maintenance fails at each call", test_failing_maintenance, 1},
		{"every flipped byte is reported", test_flipped_bytes, 2},
	};

	return run_tests(tests, LENGTH(tests));
}
