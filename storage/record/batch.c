/*
 * batch.c
 *	  An external sort: sorted segments in a temporary file, and the rest in memory.
 *
 * A segment is a sequence of records, each after its length (4).  A failure
 * while spilling or reading loses nothing: the batch can be rewound.
 */
#include "storage/record/record.h"
#include "storage/record/sorter.h"

#define WRITE_BUFFER ((size_t) 256 * 1024)

/* The segments share this much buffer when they are read. */
#define READ_BUFFERS ((size_t) 4 * 1024 * 1024)
#define MIN_READ_BUFFER ((size_t) 4096)

typedef struct Segment
{
	uint64_t offset; /* of what is not yet in the buffer */
	uint64_t end;
	LsmBuffer buffer;
	size_t consumed;
	LsmSlice encoded; /* its present record; NULL data at the end */
} Segment;

struct LsmBatch
{
	LsmArena *arena;
	LsmSorter sorter;
	size_t spilled; /* memory that spills have freed */
	LsmTemp *temp;
	LsmRepeats repeats[2]; /* by whether the key is bare */
	uint64_t spilled_repeats[2];
	LsmBuffer ends; /* of the segments, as 64-bit offsets */

	/* While reading.  The last segment stands for the sorter. */
	LsmArena *read_arena;
	Segment *segments;
	int nspilled;
	Segment **heap; /* by key, and then the later segment first */
	int nheap;
	bool started;
	LsmBuffer key;
	LsmBuffer cells;
	LsmRecord record;
};

LsmBatch *
lsm_batch_create(LsmArena *parent)
{
	LsmArena *arena = lsm_env_arena(parent);
	LsmBatch *batch = lsm_env_alloc(arena, sizeof(*batch));

	*batch = (LsmBatch){.arena = arena,
						.sorter = {.arena = lsm_env_arena(arena)},
						.ends = {.arena = arena},
						.read_arena = lsm_env_arena(arena),
						.key = {.arena = arena},
						.cells = {.arena = arena}};
	return batch;
}

void
lsm_batch_destroy(LsmBatch *batch)
{
	if (batch->temp != NULL)
		lsm_env_temp_close(batch->temp);
	lsm_env_arena_destroy(batch->arena);
}

void
lsm_batch_add(LsmBatch *batch, const LsmRecord *record)
{
	lsm_sorter_add(&batch->sorter, record);
}

size_t
lsm_batch_size(const LsmBatch *batch)
{
	return batch->spilled + batch->sorter.memory - batch->sorter.chunk_left;
}

size_t
lsm_batch_memory(const LsmBatch *batch)
{
	return batch->sorter.memory;
}

static void
note_repeats(LsmBatch *batch, LsmSlice encoded, uint64_t count)
{
	LsmRecord head;
	LsmSlice body;

	lsm_record_decode_head(encoded, &head, &body);

	LsmRepeats *repeats = &batch->repeats[head.key.len == head.partition_len];

	repeats->count += count;
	if (repeats->key.data == NULL)
	{
		repeats->key = lsm_slice(
			memcpy(lsm_env_alloc(batch->arena, head.key.len), head.key.data, head.key.len),
			head.key.len);
		repeats->partition_len = head.partition_len;
	}
}

/* Each reading counts the same repeats again, but for those that spills have dropped. */
static void
rewind_sorter(LsmBatch *batch)
{
	lsm_sorter_rewind(&batch->sorter);
	for (int bare = 0; bare < 2; bare++)
		batch->repeats[bare].count = batch->spilled_repeats[bare];
}

static LsmSlice
next_sorted(LsmBatch *batch)
{
	uint64_t replaced;
	LsmSlice encoded = lsm_sorter_next(&batch->sorter, &replaced);

	if (replaced > 0)
		note_repeats(batch, encoded, replaced);
	return encoded;
}

LsmRepeats
lsm_batch_repeats(const LsmBatch *batch, bool bare)
{
	return batch->repeats[bare];
}

/* Where a segment ends; the one before the first ends at 0. */
static uint64_t
segment_end(const LsmBatch *batch, int index)
{
	return index < 0 ? 0 : lsm_load64(batch->ends.data + 8 * (size_t) index);
}

void
lsm_batch_spill(LsmBatch *batch)
{
	LsmArena *arena = batch->sorter.arena;
	LsmBuffer out = {.arena = arena};
	uint64_t offset = segment_end(batch, (int) (batch->ends.len / 8) - 1);
	LsmSlice encoded;

	if (batch->sorter.count == 0)
		return;
	if (batch->temp == NULL)
		batch->temp = lsm_env_temp(batch->arena);

	rewind_sorter(batch);
	do
	{
		encoded = next_sorted(batch);
		if (encoded.data != NULL)
		{
			lsm_put32(&out, (uint32_t) encoded.len);
			lsm_put_bytes(&out, encoded.data, encoded.len);
		}
		if (out.len >= WRITE_BUFFER || (encoded.data == NULL && out.len > 0))
		{
			lsm_env_temp_write(batch->temp, offset, out.data, out.len);
			offset += out.len;
			out.len = 0;
			lsm_env_check();
		}
	} while (encoded.data != NULL);

	for (int bare = 0; bare < 2; bare++)
		batch->spilled_repeats[bare] = batch->repeats[bare].count;
	lsm_buffer_reserve(&batch->ends, 8);
	lsm_env_arena_reset(arena);
	lsm_put64(&batch->ends, offset);
	batch->spilled = lsm_batch_size(batch);
	batch->sorter = (LsmSorter){.arena = arena};
}

/* Returns the segment's next len bytes. */
static const uint8_t *
take(LsmBatch *batch, Segment *segment, size_t len)
{
	LsmBuffer *buffer = &segment->buffer;
	size_t held = buffer->len - segment->consumed;

	if (held < len)
	{
		size_t share = LSM_MAX(READ_BUFFERS / (size_t) batch->nspilled, MIN_READ_BUFFER);
		size_t more = LSM_MIN(LSM_MAX(len, LSM_MIN(share, WRITE_BUFFER)) - held,
							  segment->end - segment->offset);

		if (held > 0)
			memmove(buffer->data, buffer->data + segment->consumed, held);
		buffer->len = held;
		segment->consumed = 0;
		lsm_env_temp_read(batch->temp, segment->offset, lsm_buffer_reserve(buffer, more), more);
		buffer->len += more;
		segment->offset += more;
	}
	segment->consumed += len;
	return buffer->data + segment->consumed - len;
}

static void
advance(LsmBatch *batch, Segment *segment)
{
	if (segment == &batch->segments[batch->nspilled])
		segment->encoded = next_sorted(batch);
	else if (segment->offset == segment->end && segment->consumed == segment->buffer.len)
		segment->encoded = lsm_slice(NULL, 0);
	else
	{
		size_t len = lsm_load32(take(batch, segment, 4));

		segment->encoded = lsm_slice(take(batch, segment, len), len);
	}
}

static bool
precedes(const Segment *a, const Segment *b)
{
	int order = lsm_compare(lsm_encoded_key(a->encoded.data), lsm_encoded_key(b->encoded.data));

	return order != 0 ? order < 0 : a > b;
}

static void
sift_down(LsmBatch *batch, int parent)
{
	Segment **heap = batch->heap;
	Segment *moved = heap[parent];

	for (int child; (child = 2 * parent + 1) < batch->nheap; parent = child)
	{
		if (child + 1 < batch->nheap && precedes(heap[child + 1], heap[child]))
			child++;
		if (!precedes(heap[child], moved))
			break;
		heap[parent] = heap[child];
	}
	heap[parent] = moved;
}

void
lsm_batch_rewind(LsmBatch *batch)
{
	LsmArena *arena = batch->read_arena;
	size_t count = batch->ends.len / 8 + 1;

	lsm_env_arena_reset(arena);
	rewind_sorter(batch);
	batch->nspilled = (int) count - 1;
	batch->segments = lsm_alloc_zero(arena, count * sizeof(Segment));
	batch->heap = lsm_env_alloc(arena, count * sizeof(Segment *));
	batch->nheap = 0;
	batch->started = false;

	for (int i = 0; i <= batch->nspilled; i++)
	{
		Segment *segment = &batch->segments[i];

		if (i < batch->nspilled)
			*segment = (Segment){.offset = segment_end(batch, i - 1),
								 .end = segment_end(batch, i),
								 .buffer = {.arena = arena}};
		advance(batch, segment);
		if (segment->encoded.data != NULL)
			batch->heap[batch->nheap++] = segment;
	}
	for (int i = batch->nheap / 2 - 1; i >= 0; i--)
		sift_down(batch, i);
}

/* Moves every segment past the key that was last given. */
static void
pass_key(LsmBatch *batch)
{
	lsm_buffer_set(&batch->key, lsm_encoded_key(batch->heap[0]->encoded.data));
	for (;;)
	{
		advance(batch, batch->heap[0]);
		if (batch->heap[0]->encoded.data == NULL)
			batch->heap[0] = batch->heap[--batch->nheap];
		sift_down(batch, 0);
		if (batch->nheap == 0 || !lsm_equal(lsm_encoded_key(batch->heap[0]->encoded.data),
											lsm_buffer_slice(&batch->key)))
			return;
		note_repeats(batch, batch->heap[0]->encoded, 1);
	}
}

const LsmRecord *
lsm_batch_next(LsmBatch *batch)
{
	LsmSlice body;

	if (batch->started && batch->nheap > 0)
		pass_key(batch);
	batch->started = true;
	if (batch->nheap == 0)
		return NULL;

	lsm_record_decode_head(batch->heap[0]->encoded, &batch->record, &body);
	lsm_record_decode_body(body, &lsm_all_cells, &batch->cells, &batch->record);
	return &batch->record;
}
