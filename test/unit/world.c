/*
 * world.c
 *	  Setting a world up, crashing it, and checking it as a whole.
 */
#include "world.h"

#include "storage/file/handle.h"
#include "storage/log/pool.h"

void
client_close_scan(OpenScan *scan)
{
	if (scan->arena != NULL)
		lsm_env_arena_destroy(scan->arena);
	scan->arena = NULL;
}

/* A scan that could see what is rolled back goes with it. */
static void
close_own_scans(Client *client)
{
	for (int i = 0; i < MAX_SCANS; i++)
		if (client->scans[i].view.own == client->process.xid && client->process.xid != 0)
			client_close_scan(&client->scans[i]);
}

void
client_end(Client *client, bool commit)
{
	if (!commit)
		close_own_scans(client);
	else if (client->process.xid != 0)
		fake_file_sync(client->world->env);
	fake_xid_end(&client->process, commit);
	client->nsavepoints = 0;
}

static void
recover(Client *client)
{
	if (client->moving != NULL)
		client_close_scan(client->moving);
	close_own_scans(client);
	if (client->nsavepoints == 0)
		client_end(client, false);
	else
		fake_xid_rollback(client->savepoints[--client->nsavepoints]);
}

typedef struct Attempt
{
	Client *client;
	Action action;
} Attempt;

static void
attempt(void *arg)
{
	Client *client = ((Attempt *) arg)->client;

	if (client->db == NULL)
		client->db = lsm_open(client->world->env, client->arena, &client->world->options);
	((Attempt *) arg)->action(client);
}

bool
client_try(Client *client, Action action)
{
	FakeProcess *caller = fake_process;

	fake_process = &client->process;

	bool succeeded = fake_try(attempt, &(Attempt){client, action});

	if (!succeeded)
		recover(client);
	client->process.fail_in = 0;
	client->moving = NULL;
	client->has_view = client->writing = false;
	lsm_env_arena_reset(client->work);
	fake_process = caller;
	return succeeded;
}

static void
spare(LsmHorizon *horizon, const View *view, bool on_replica)
{
	if (!on_replica)
		horizon->xmin = LSM_MIN(horizon->xmin, view->base.xmin);
	horizon->time = LSM_MIN(horizon->time, view->base.now);
}

LsmHorizon
world_horizon(World *world, bool furthest)
{
	static const uint16_t dropped = DROPPED_COLUMN;
	Model *model = &world->model;
	LsmHorizon horizon = {
		.xmin = fake_xmin(), .time = model->clock, .dropped = &dropped, .ndropped = one_in(3)};

	for (const Client *client = world->clients; client < world->clients + world->nclients; client++)
	{
		if (client->has_view)
			spare(&horizon, &client->view, false);
		for (int i = 0; i < MAX_SCANS; i++)
			if (client->scans[i].arena != NULL)
				spare(&horizon, &client->scans[i].view, client->scans[i].on_replica);
	}
	if (!furthest && one_in(5))
	{
		horizon.xmin -= (LsmXid) random_below(20);
		horizon.time -= random_below(20);
	}
	if (!furthest && one_in(3))
	{
		horizon.freeze_age = (LsmXid) random_below(40);
		horizon.keep_length = one_in(2);
	}
	model->purged_xmin = LSM_MAX(model->purged_xmin, horizon.xmin);
	model->purged_time = LSM_MAX(model->purged_time, horizon.time);
	return horizon;
}

static void
stop_clients(World *world)
{
	for (Client *client = world->clients; client < world->clients + world->nclients; client++)
	{
		client_end(client, false);
		for (int i = 0; i < MAX_SCANS; i++)
			client_close_scan(&client->scans[i]);
	}
}

void
world_restart(World *world)
{
	stop_clients(world);
	for (int i = 0; i < world->nclients; i++)
	{
		lsm_env_arena_reset(world->clients[i].arena);
		world->clients[i].db = NULL;
	}
	fake_pool_reset(world->pool_size);
}

void
world_crash(World *world)
{
	int unsynced = world->env->nundo;

	fake_file_crash(world->env, random_below((one_in(2) ? unsynced : LSM_MIN(unsynced, 4)) + 1));
	world_restart(world);
}

void
world_init(World *world, int most_keys, int most_padding)
{
	static const size_t pool_chunks[] = {0, 1, 2, 3, 6, 40};
	size_t chunks = pool_chunks[random_below(LENGTH(pool_chunks))];

	fake_xids_reset();
	*world = (World){.env = fake_file_create(), .nclients = random_between(2, MAX_TASKS)};
	model_init(&world->model, most_keys, most_padding);
	world->options = (LsmOptions){.identity = {1, 2},
								  .shape = world->model.shape,
								  .log_size = (size_t) 500 << random_below(10),
								  .piece_size = (size_t) 200 << random_below(9)};
	world->options.release_time = INT64_MIN;
	world->pool_size = chunks == 0 ? 0 : chunks * LSM_CHUNK_SIZE + LSM_CHUNK_SIZE / 2;
	world->most_per_write = random_between(1, LSM_MAX(1, world->model.nkeys / 3));
	for (int i = 0; i < world->nclients; i++)
		world->clients[i] = (Client){.world = world, .arena = fake_arena(), .work = fake_arena()};
	fake_pool_reset(world->pool_size);
}

void
world_init_small(World *world, int most_keys, int most_padding)
{
	static const Action script[] = {
		act_load,  act_write, act_flush, act_write, act_delete_range, act_update, act_write,
		act_flush, act_load,  act_write, act_load,	act_delete_range, act_update, act_write};

	world_init(world, most_keys, most_padding);
	for (int i = 0; i < LENGTH(script); i++)
	{
		CHECK(client_try(&world->clients[0], script[i]));
		client_end(&world->clients[0], !one_in(6));
		world->model.clock += random_below(10);
	}
	fake_file_sync(world->env);
}

void
world_destroy(World *world)
{
	stop_clients(world);
	for (int i = 0; i < world->nclients; i++)
	{
		lsm_env_arena_destroy(world->clients[i].arena);
		lsm_env_arena_destroy(world->clients[i].work);
	}
	lsm_env_arena_destroy(world->model.arena);
	fake_file_destroy(world->env);
	fake_pool_reset(0);
}

void
world_check(World *world)
{
	Client *client = &world->clients[random_below(world->nclients)];

	CHECK(client_try(client, act_read_all));
	CHECK(client_try(client, act_verify));
}

static uint64_t
count_live_rows(const Model *model)
{
	View view = model_view(model, 0);
	uint64_t count = 0;

	for (int i = 0; i < model->nkeys; i++)
	{
		const LsmRecord *record = model_visible(&model->keys[i], &view);

		count += record != NULL && record->kind == LSM_PUT && record->expiry > model->clock;
	}
	return count;
}

static void
compact_and_count(Client *client)
{
	World *world = client->world;
	LsmHorizon horizon = world_horizon(world, true);
	LsmInfo info;
	uint64_t records = 0;

	CHECK_OK(lsm_compact(client->db, &horizon));
	CHECK_OK(lsm_info(client->db, client->work, &info));

	const LsmManifest *manifest = &client->db->manifest;
	uint32_t pages = (manifest->version > 0) + manifest->overflow.count;

	for (const LsmLayerInfo *run = info.layers; run < info.layers + info.nlayers; run++)
	{
		CHECK(!run->is_log && run->tier == info.layers[0].tier);
		CHECK(run == info.layers || run[-1].max_token < run->min_token);
		CHECK(run->tombstones == 0 && run->min_xid == LSM_FROZEN);
		records += run->records;
		pages += run->pages;
	}
	CHECK(records == count_live_rows(&world->model));
	CHECK(info.used_pages == pages);

	/* A manifest that overflows takes turns between two places. */
	CHECK(world->env->npages <= LSM_MAX(pages, 1) + 3 * manifest->overflow.count);
}

void
world_check_compacted(World *world)
{
	stop_clients(world);
	world->env->refuses_truncation = false;
	CHECK(client_try(&world->clients[0], compact_and_count));
	world_check(world);
}
