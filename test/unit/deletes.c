/*
 * deletes.c
 *	  Clients that delete many keys at once, and that update rows with large values.
 */
#include "storage/record/range.h"
#include "world.h"

#define LONGEST_STRETCH 200
#define LARGE_VALUE 2100

static LsmGuard
begin_write(Client *client)
{
	client->world->writes_begun++;
	client->writing = true;
	return (LsmGuard){.view = &client_choose_view(client)->base};
}

/* The clustering part of a key near another, or a prefix of that; or no bound. */
static LsmSlice
draw_bound(const Model *model, int near)
{
	int index = near + random_below(one_in(2) ? 4 : model->nkeys / 2 + 1);
	const ModelKey *key = &model->keys[LSM_MIN(index, model->nkeys - 1)];
	LsmSlice bound = {key->bytes.data + key->partition_len, key->bytes.len - key->partition_len};

	if (one_in(4))
		bound.len = (size_t) random_below((int) bound.len + 1);
	return one_in(4) ? lsm_slice(NULL, 0) : bound;
}

void
act_delete_range(Client *client)
{
	Model *model = &client->world->model;
	int near = random_below(model->nkeys);
	LsmRangeDelete deletion = {.xid = client_writing_xid(client), .dated = one_in(2)};
	LsmGuard guard = begin_write(client);
	LsmVerdict verdict;
	bool outlived;

	deletion.range.partition =
		lsm_slice(model->keys[near].bytes.data, model->keys[near].partition_len);
	deletion.range.lower = draw_bound(model, near);
	deletion.range.upper = draw_bound(model, near + 1);
	deletion.cid = client->cid;
	deletion.time = model->clock + (deletion.dated ? random_between(-50, 50) : 0);
	guard.unchanged = one_in(5);
	guard.nowait = one_in(2);

	CHECK_OK(lsm_delete_range(client->db, &deletion, &guard, &verdict, &outlived));
	CHECK(verdict == LSM_WRITTEN || (verdict == LSM_BUSY && guard.nowait) ||
		  (verdict == LSM_CHANGED && guard.unchanged));

	/* The host raises an error, which also opens the gate that a long wait closes. */
	if (verdict == LSM_CHANGED && fake_pause != NULL)
		fake_fail();
	for (int i = 0; i < model->nkeys && verdict == LSM_WRITTEN; i++)
	{
		LsmRecord key = {.key = model->keys[i].bytes,
						 .partition_len = model->keys[i].partition_len};

		if (lsm_range_holds(&deletion.range, &key))
			model_delete_in_range(model, i, &deletion, &guard, outlived);
	}
}

static LsmRecord
draw_record(Client *client, int key, LsmKind kind)
{
	LsmRecord record = model_record(&client->world->model, client->work, key, kind);

	record.xid = client_writing_xid(client);
	record.cid = client->cid;
	return record;
}

/* Returns how many were written. */
static int
write_from(Client *client, int first, const LsmRecord *records, int count, const LsmGuard *guard)
{
	Model *model = &client->world->model;
	LsmVerdict verdict;
	int written;

	CHECK_OK(lsm_write(client->db, records, count, guard, &written, &verdict));
	for (int i = 0; i < written; i++)
	{
		model_check_passed(model, &model->keys[first + i], guard, &records[i]);
		model_add(model, first + i, &records[i]);
	}
	return written;
}

/* Leaves tombstones side by side, which scans learn to leap. */
void
act_delete_stretch(Client *client)
{
	int nkeys = client->world->model.nkeys;
	int count = LSM_MIN(LONGEST_STRETCH, nkeys);
	int first = one_in(2) ? 0 : random_below(nkeys - count + 1);
	LsmRecord *records = lsm_env_alloc(client->work, (size_t) count * sizeof(LsmRecord));

	client_writing_xid(client);

	LsmGuard guard = begin_write(client);

	guard.nowait = true;
	for (int i = 0; i < count; i++)
		records[i] = draw_record(client, first + i, LSM_DELETE);
	write_from(client, first, records, count, &guard);
}

/* Gives a record the large value of the one that it replaces, or else a new one. */
static void
add_large_value(Client *client, LsmRecord *record, const LsmRecord *old)
{
	const LsmCell *last = old != NULL && old->ncells > 0 ? &old->cells[old->ncells - 1] : NULL;

	if (record->ncells == 0 || record->cells[record->ncells - 1].column < MODEL_COLUMNS - 1)
		record->ncells++;

	LsmCell *cell = &record->cells[record->ncells - 1];

	if (last != NULL && last->len >= LARGE_VALUE)
	{
		*cell = *last;
		if (one_in(2))
			record->expiry = old->expiry;
		return;
	}

	uint8_t *bytes = lsm_env_alloc(client->work, LARGE_VALUE);

	random_fill(bytes, LARGE_VALUE);
	*cell = (LsmCell){.column = MODEL_COLUMNS - 1,
					  .kind = LSM_CELL_BYTES,
					  .len = LARGE_VALUE,
					  .bytes = bytes,
					  .time = record->time,
					  .expiry = record->expiry};
}

/* Puts one of a few keys: some times in one command under its lock, or once if it is unchanged. */
void
act_update(Client *client)
{
	const Model *model = &client->world->model;
	int key = random_below(LSM_MIN(model->nkeys, 3));

	client_writing_xid(client);

	LsmGuard guard = begin_write(client);
	LsmRecord record = draw_record(client, key, LSM_LOCK);

	guard.unchanged = one_in(2);
	guard.nowait = !guard.unchanged;
	for (int n = guard.unchanged
					 ? 1
					 : write_from(client, key, &record, 1, &guard) * random_between(1, 3);
		 n > 0; n--)
	{
		const Version *newest = model_newest(&model->keys[key]);

		guard.updates = true;
		record = draw_record(client, key, LSM_PUT);
		add_large_value(client, &record, newest != NULL ? newest->record : NULL);
		CHECK(write_from(client, key, &record, 1, &guard) == 1 || guard.unchanged);
	}
}
