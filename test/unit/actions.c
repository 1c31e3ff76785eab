/*
 * actions.c
 *	  What clients do, each checking the engine's answers against the model.
 *
 * Other clients may run inside any call through the seam.  A write enters the
 * model when its call returns, which is before its transaction lets the key go.
 */
#include "lsm_slab.h"
#include "world.h"

#define MAX_LOAD 2000

static const View *
take_view(Client *client)
{
	client->view = model_view(&client->world->model, ++client->cid);
	client->has_view = true;
	return &client->view;
}

/* ---- Transactions ---- */

LsmXid
client_writing_xid(Client *client)
{
	if (client->process.xid == 0)
		fake_xid_begin();
	return client->nsavepoints > 0 ? client->savepoints[client->nsavepoints - 1]
								   : client->process.xid;
}

static void
act_commit(Client *client)
{
	client_end(client, true);
}

static void
act_abort(Client *client)
{
	client_end(client, false);
}

static void
act_savepoint(Client *client)
{
	client_writing_xid(client);
	if (client->nsavepoints < MAX_SAVEPOINTS && !one_in(3))
		client->savepoints[client->nsavepoints++] = fake_xid_begin();
	else if (client->nsavepoints > 0 && one_in(2))
		client->nsavepoints--;
	else
		fake_fail();
}

/* ---- Writing ---- */

typedef struct Write
{
	LsmGuard guard;
	int count;
	int *keys;
	LsmRecord *records;
	bool *held; /* by others, at the start */
	bool alone;
	long serial;
} Write;

static LsmKind
random_kind(bool with_locks)
{
	if (with_locks && one_in(4))
		return one_in(2) ? LSM_LOCK : LSM_SHARE;
	return one_in(5) ? LSM_DELETE : LSM_PUT;
}

/* The view of a write may be as old as one of the transaction's scans. */
const View *
client_choose_view(Client *client)
{
	const OpenScan *scan = &client->scans[0];

	take_view(client);
	if (scan->arena != NULL && !scan->on_replica && one_in(2))
	{
		client->view.commits = scan->view.commits;
		client->view.base.xmin = scan->view.base.xmin;
	}
	return &client->view;
}

/* Of distinct keys, in any order, drawn from a stretch of the model's. */
static Write
draw_write(Client *client, int most, bool with_locks)
{
	World *world = client->world;
	Model *model = &world->model;
	LsmXid xid = client_writing_xid(client);
	int span = one_in(2) ? model->nkeys : LSM_MIN(most, model->nkeys);
	int first = random_below(model->nkeys - span + 1);
	Write write = {.count = random_between(1, LSM_MIN(most, span)), .alone = true};

	write.guard = (LsmGuard){.view = &client_choose_view(client)->base,
							 .unchanged = one_in(5),
							 .undated = one_in(5),
							 .unused = one_in(12),
							 .nowait = one_in(2),
							 .dated = one_in(2)};
	write.keys = lsm_env_alloc(client->work, (size_t) span * sizeof(int));
	write.records = lsm_env_alloc(client->work, (size_t) write.count * sizeof(LsmRecord));
	write.held = lsm_env_alloc(client->work, (size_t) write.count);
	for (int i = 0; i < span; i++)
	{
		int j = random_below(i + 1);

		write.keys[i] = write.keys[j];
		write.keys[j] = first + i;
	}
	for (int i = 0; i < write.count; i++)
	{
		write.records[i] =
			model_record(model, client->work, write.keys[i], random_kind(with_locks));
		write.records[i].xid = xid;
		write.records[i].cid = client->cid;
	}

	for (int i = 0; i < write.count; i++)
		write.held[i] = model_is_held(&model->keys[write.keys[i]], write.records[i].kind);
	for (int i = 0; i < world->nclients; i++)
		write.alone &= !world->clients[i].writing;
	write.serial = ++world->writes_begun;
	client->writing = true;
	return write;
}

static bool
may_refuse(const World *world, const Write *write, int i, LsmVerdict verdict)
{
	if (verdict == LSM_BUSY)
		return write->guard.nowait &&
			   (write->held[i] || !write->alone || write->serial != world->writes_begun);
	return model_may_refuse(&world->model.keys[write->keys[i]], &write->guard, &write->records[i],
							verdict);
}

static void
enter_in_model(Model *model, const Write *write, int count)
{
	for (int i = 0; i < count; i++)
		model_check_passed(model, &model->keys[write->keys[i]], &write->guard, &write->records[i]);
	for (int i = 0; i < count; i++)
		model_add(model, write->keys[i], &write->records[i]);
}

void
act_write(Client *client)
{
	Write write = draw_write(client, one_in(2) ? 2 : client->world->most_per_write, true);
	int written;
	LsmVerdict verdict;

	CHECK_OK(lsm_write(client->db, write.records, write.count, &write.guard, &written, &verdict));
	CHECK((written == write.count) == (verdict == LSM_WRITTEN));
	CHECK(verdict == LSM_WRITTEN || may_refuse(client->world, &write, written, verdict));
	enter_in_model(&client->world->model, &write, written);
}

/* Earlier records of the same keys go into the batch first, and must lose. */
static LsmBatch *
fill_batch(Client *client, const Write *write)
{
	LsmBatch *batch = lsm_batch_create(client->work);
	int spill_one_in = random_between(1, 2 * write->count) + write->count / 8;

	for (int n = -random_below(write->count); n < write->count; n++)
	{
		LsmRecord record = write->records[n < 0 ? -n : n];

		if (n < 0)
			record.ncells = 0;
		lsm_batch_add(batch, &record);
		if (one_in(spill_one_in))
			lsm_batch_spill(batch);
	}
	return batch;
}

void
act_load(Client *client)
{
	Write write = draw_write(client, one_in(2) ? MAX_LOAD : client->world->most_per_write, false);
	LsmBatch *batch = fill_batch(client, &write);
	LsmVerdict verdict;
	bool justified = false;

	CHECK_OK(lsm_load(client->db, batch, &write.guard, &verdict));
	lsm_batch_destroy(batch);
	write.guard.nowait |= !write.alone || write.serial != client->world->writes_begun;
	if (verdict == LSM_WRITTEN)
		enter_in_model(&client->world->model, &write, write.count);
	for (int i = 0; i < write.count && verdict != LSM_WRITTEN; i++)
		justified |= may_refuse(client->world, &write, i, verdict);
	CHECK(verdict == LSM_WRITTEN || justified);
}

/* ---- Reading ---- */

static void
create_scan(Client *client, OpenScan *scan)
{
	LsmProjection *projection = &scan->options.projection;

	scan->view = model_view(&client->world->model, ++client->cid);
	scan->arena = fake_arena();
	scan->passes = scan->takes_slabs = false;
	scan->options =
		(LsmScanOptions){.view = &scan->view.base, .reverse = one_in(2), .with_dead = one_in(5)};
	scan->on_replica = client->process.xid == 0 && one_in(4);
	if (one_in(2))
		projection->columns = scan->columns;
	for (uint16_t column = 0; column <= MODEL_COLUMNS && projection->columns != NULL; column++)
		if (column != DROPPED_COLUMN && one_in(2))
			scan->columns[projection->ncolumns++] = column;
	client->moving = scan;
	scan->scan = lsm_scan_create(client->db, scan->arena, &scan->options);
}

/* A key of the model or a prefix of one, less so many bytes at the front. */
static LsmSlice
random_bound(const Model *model, size_t skip)
{
	LsmSlice key = model->keys[random_below(model->nkeys)].bytes;

	if (one_in(3))
		return lsm_slice(NULL, 0);
	if (one_in(3))
		key.len = (size_t) random_between((int) skip, (int) key.len);
	return lsm_slice(key.data + skip, key.len - skip);
}

static bool
is_in_range(const ModelKey *key, const LsmRange *range)
{
	size_t skip = range->partition.len;
	LsmSlice rest = lsm_slice(key->bytes.data + skip, key->bytes.len - skip);

	return lsm_equal(lsm_slice(key->bytes.data, skip), range->partition) &&
		   lsm_compare(rest, range->lower) >= 0 &&
		   (range->upper.data == NULL || lsm_compare(rest, range->upper) < 0);
}

static void
seek_scan(Client *client, OpenScan *scan, bool everything)
{
	const Model *model = &client->world->model;
	const ModelKey *key = &model->keys[random_below(model->nkeys)];
	LsmRange range = {0};

	if (!everything)
	{
		if (one_in(2))
			range.partition = lsm_slice(key->bytes.data, key->partition_len);
		range.lower = random_bound(model, range.partition.len);
		range.upper = random_bound(model, range.partition.len);
	}
	scan->low = 0;
	while (scan->low < model->nkeys && !is_in_range(&model->keys[scan->low], &range))
		scan->low++;
	scan->high = scan->low;
	while (scan->high < model->nkeys && is_in_range(&model->keys[scan->high], &range))
		scan->high++;
	CHECK_OK(lsm_scan_seek(scan->scan, &range));
}

static bool
is_fenced(const Client *client, const OpenScan *scan)
{
	return scan->on_replica && client->world->env->fence >= scan->view.base.xmin;
}

static void
pass_prefix(const Model *model, OpenScan *scan, const ModelKey *last)
{
	LsmSlice prefix = lsm_slice(last->bytes.data, last->partition_len);

	if (one_in(2))
		prefix.len = (size_t) random_between((int) prefix.len, (int) last->bytes.len);
	lsm_scan_pass(scan->scan, prefix);
	while (scan->low < scan->high)
	{
		LsmSlice key = model->keys[scan->options.reverse ? scan->high - 1 : scan->low].bytes;

		if (!lsm_equal(lsm_slice(key.data, LSM_MIN(key.len, prefix.len)), prefix))
			break;
		if (scan->options.reverse)
			scan->high--;
		else
			scan->low++;
	}
}

static void
keep_slab(OpenScan *scan)
{
	LsmSlab slab;

	CHECK_OK(lsm_scan_slab(scan->scan, one_in(2), &slab));

	LsmMask all = lsm_mask_of_first(slab.count);

	if (slab.count > 0)
		lsm_scan_keep(scan->scan, &all);
}

/* False at the end. */
static bool
step_scan(Client *client, OpenScan *scan)
{
	const Model *model = &client->world->model;
	const LsmRecord *record;

	CHECK_OK(lsm_scan_next(scan->scan, &record));
	if (is_fenced(client, scan))
		return false;
	while (scan->low < scan->high)
	{
		const ModelKey *key = &model->keys[scan->options.reverse ? --scan->high : scan->low++];
		bool found = record != NULL && lsm_equal(record->key, key->bytes);

		model_check_scanned(model, key, &scan->options, found ? record : NULL);
		if (!found)
			continue;
		if (scan->takes_slabs)
			keep_slab(scan);
		else if (scan->passes && one_in(4))
			pass_prefix(model, scan, key);
		return true;
	}
	CHECK(record == NULL);
	return false;
}

static void
act_scan(Client *client)
{
	OpenScan *scan = &client->scans[random_below(MAX_SCANS)];
	bool more = true;

	client->moving = scan;
	if (scan->arena == NULL)
	{
		create_scan(client, scan);
		scan->passes = one_in(3);
		scan->takes_slabs = one_in(4);
		seek_scan(client, scan, one_in(3));
	}
	for (int n = random_below(client->world->model.nkeys / 4 + 2); n > 0 && more; n--)
		more = step_scan(client, scan);
	if (more && !one_in(20))
		return;
	if (one_in(2) && !is_fenced(client, scan))
		seek_scan(client, scan, false);
	else
		client_close_scan(scan);
}

static OpenScan *
fresh_scan(Client *client)
{
	OpenScan *scan = &client->scans[MAX_SCANS - 1];

	client_close_scan(scan);
	create_scan(client, scan);
	scan->on_replica = false;
	return scan;
}

void
act_read_all(Client *client)
{
	OpenScan *scan = fresh_scan(client);

	seek_scan(client, scan, true);
	while (step_scan(client, scan))
		;
	client_close_scan(scan);
}

void
act_get(Client *client)
{
	const Model *model = &client->world->model;
	OpenScan *scan = fresh_scan(client);

	for (int n = random_between(1, 8); n > 0; n--)
	{
		const ModelKey *key = &model->keys[random_below(model->nkeys)];
		const LsmRecord *record;

		CHECK_OK(lsm_scan_get(scan->scan, key->bytes, key->partition_len, &record));
		model_check_read(model, key, &scan->options, record);
	}
	client_close_scan(scan);
}

/* ---- Maintenance ---- */

static void
act_tick(Client *client)
{
	World *world = client->world;

	world->model.clock += random_below(20);
	if (one_in(10))
		world->env->refuses_truncation = !world->env->refuses_truncation;
}

void
act_flush(Client *client)
{
	LsmHorizon horizon = world_horizon(client->world, false);

	CHECK_OK(lsm_flush(client->db, &horizon, !one_in(3)));
}

/* Left to itself, maintenance must run out of things to do. */
void
act_maintain(Client *client)
{
	LsmHorizon horizon = world_horizon(client->world, false);
	bool to_the_end = one_in(2);
	bool worked = true;

	horizon.detours = one_in(4) ? (uint64_t) random_below(20000) : 0;
	for (int n = 0; worked && (n == 0 || to_the_end); n++)
	{
		CHECK(n < 10000);
		CHECK_OK(lsm_maintain(client->db, &horizon, &worked));
	}
	CHECK(worked || fake_pause != NULL || lsm_urgency(client->db, &horizon) == LSM_IDLE);
}

void
act_compact(Client *client)
{
	LsmHorizon horizon = world_horizon(client->world, false);

	CHECK_OK(lsm_compact(client->db, &horizon));
}

void
act_freeze(Client *client)
{
	LsmHorizon horizon = world_horizon(client->world, false);
	LsmXid limit = horizon.xmin - (LsmXid) random_below(5);
	LsmInfo info;

	CHECK_OK(lsm_freeze(client->db, &horizon, limit));
	CHECK_OK(lsm_info(client->db, client->work, &info));
	for (int i = 0; i < info.nlayers; i++)
		CHECK(info.layers[i].min_xid == LSM_FROZEN || info.layers[i].min_xid >= limit);
}

/* Only the first client does this.  A long label makes the manifest overflow its page. */
void
act_label(Client *client)
{
	World *world = client->world;
	LsmSlice label;

	if (client != world->clients)
		return;
	CHECK_OK(lsm_get_label(client->db, client->work, &label));
	CHECK((int) label.len == world->labels[0] || (int) label.len == world->labels[1]);
	for (size_t i = 0; i < label.len; i++)
		CHECK(label.data[i] == (uint8_t) label.len);

	size_t len = (size_t) random_below(one_in(3) ? 20000 : 100);

	world->labels[0] = (int) label.len;
	world->labels[1] = (int) len;
	CHECK_OK(lsm_set_label(
		client->db, lsm_slice(memset(lsm_env_alloc(client->work, len), (uint8_t) len, len), len)));
	fake_file_sync(world->env);
	world->labels[0] = (int) len;
}

static void
report_fault(void *arg, const char *fault)
{
	check_failed(__FILE__, __LINE__, fault);
}

void
act_verify(Client *client)
{
	lsm_verify(client->db, report_fault, NULL);
}

static void
act_free_memory(Client *client)
{
	lsm_free_private_memory(client->db);
	CHECK(lsm_private_memory(client->db) == 0);
}

Action
random_action(void)
{
	static const struct
	{
		Action action;
		int weight; /* in 110 */
	} menu[] = {
		{act_write, 25},	   {act_load, 5},			{act_commit, 18},  {act_abort, 2},
		{act_savepoint, 5},	   {act_scan, 18},			{act_get, 5},	   {act_read_all, 1},
		{act_tick, 5},		   {act_flush, 4},			{act_maintain, 6}, {act_compact, 2},
		{act_freeze, 1},	   {act_label, 1},			{act_verify, 1},   {act_free_memory, 1},
		{act_delete_range, 5}, {act_delete_stretch, 1}, {act_update, 4}};
	int i = 0;

	for (int roll = random_below(110); roll >= menu[i].weight; i++)
		roll -= menu[i].weight;
	return menu[i].action;
}
