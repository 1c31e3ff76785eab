/*
 * index.c
 *	  A run's index.
 *
 *	  node	:= entries, u16 start of each entry, u16 count, byte level
 *	  entry := slice last key, varint offset, varint length
 *
 * An entry leads to a block's head at level 0, and above to a node of the level
 * below.
 */
#include "storage/run/index.h"

#include "storage/run/cache.h"

#define NODE_SIZE 2048
#define TRAILER_SIZE 3

/* ---- Writing ---- */

typedef struct Level
{
	LsmBuffer entries;
	LsmBuffer starts;
} Level;

struct LsmIndexWriter
{
	LsmOutput *output;
	int depth;
	Level levels[LSM_MAX_INDEX_DEPTH];
};

LsmIndexWriter *
lsm_index_writer(LsmArena *arena, LsmOutput *output)
{
	LsmIndexWriter *writer = lsm_env_alloc(arena, sizeof(*writer));

	writer->output = output;
	writer->depth = 0;
	for (int i = 0; i < LSM_MAX_INDEX_DEPTH; i++)
		writer->levels[i] = (Level){{.arena = arena}, {.arena = arena}};
	return writer;
}

static size_t
entry_count(const Level *level)
{
	return level->starts.len / 2;
}

static void
add_entry(LsmIndexWriter *writer, int height, LsmSlice key, LsmPart child)
{
	Level *level = &writer->levels[height];

	lsm_put16(&level->starts, (uint16_t) level->entries.len);
	lsm_put_slice(&level->entries, key);
	lsm_put_varint(&level->entries, child.offset);
	lsm_put_varint(&level->entries, child.len);
	writer->depth = LSM_MAX(writer->depth, height + 1);
}

static LsmStatus
write_node(LsmIndexWriter *writer, int height, LsmPart *part)
{
	Level *level = &writer->levels[height];
	LsmBuffer *node = &level->entries;

	lsm_put_bytes(node, level->starts.data, level->starts.len);
	lsm_put16(node, (uint16_t) entry_count(level));
	lsm_put_byte(node, (uint8_t) height);
	lsm_seal(node, 0);
	*part = (LsmPart){writer->output->size, node->len};
	LSM_TRY(lsm_output_write(writer->output, lsm_buffer_slice(node)));
	level->entries.len = level->starts.len = 0;
	return LSM_OK;
}

LsmStatus
lsm_index_add(LsmIndexWriter *writer, LsmSlice last_key, LsmPart block)
{
	LsmPart child = block;

	for (int height = 0;; height++)
	{
		const Level *level = &writer->levels[height];

		add_entry(writer, height, last_key, child);
		if (entry_count(level) < 2 || level->entries.len + level->starts.len < NODE_SIZE)
			return LSM_OK;
		LSM_TRY(write_node(writer, height, &child));
	}
}

LsmStatus
lsm_index_finish(LsmIndexWriter *writer, LsmSlice last_key, LsmRunRoot *root)
{
	LsmPart node = {0, 0};

	for (int height = 0; height < writer->depth; height++)
	{
		if (entry_count(&writer->levels[height]) == 0)
			continue;
		LSM_TRY(write_node(writer, height, &node));
		if (height + 1 < writer->depth)
			add_entry(writer, height + 1, last_key, node);
	}
	root->index_offset = node.offset;
	root->index_len = node.len;
	root->index_depth = (uint64_t) writer->depth;
	return LSM_OK;
}

/* ---- Reading ---- */

struct LsmIndexNode
{
	LsmPart part;	/* empty until it is read */
	LsmSlice bytes; /* in the buffer or in the cache */
	LsmBuffer buffer;
	const uint8_t *starts;
	int count;
	int at;
};

static LsmStatus
damaged(const LsmIndex *index, const LsmIndexNode *node)
{
	return lsm_part_damaged(index->input, node->part.offset, "invalid index node");
}

void
lsm_index_init(LsmIndex *index, LsmArena *arena, const LsmRunBytes *input, const LsmRunRoot *root)
{
	*index = (LsmIndex){.input = input,
						.arena = arena,
						.root = {root->index_offset, root->index_len},
						.depth = root->index_depth};
}

/* A node that a scan merely passes through is not worth keeping. */
static LsmStatus
read_node(LsmIndex *index, int height, LsmPart part, bool keep)
{
	const LsmSource *source = index->input->source;
	LsmCached kind = height == 0 && index->depth > 1 ? LSM_CACHED_LEAF : LSM_CACHED_BRANCH;
	LsmIndexNode *node = &index->path[height];

	if (part.len > 0 && part.len == node->part.len && part.offset == node->part.offset)
		return LSM_OK;
	node->bytes = lsm_cache_find(source, kind, part.offset);
	if (node->bytes.data == NULL)
	{
		LSM_TRY(lsm_part_read(index->input, part, &node->buffer));
		node->bytes = lsm_buffer_slice(&node->buffer);
		if (keep)
			lsm_cache_keep(source, kind, part.offset, node->bytes);
	}
	node->part = part;
	if (node->bytes.len < TRAILER_SIZE)
		return damaged(index, node);

	size_t room = node->bytes.len - TRAILER_SIZE;
	const uint8_t *trailer = node->bytes.data + room;
	size_t count = lsm_load16(trailer);

	if (count == 0 || count * 2 > room || trailer[2] != height)
		return damaged(index, node);
	node->starts = trailer - count * 2;
	node->count = (int) count;
	return LSM_OK;
}

static LsmStatus
read_root(LsmIndex *index)
{
	if (index->depth < 1 || index->depth > LSM_MAX_INDEX_DEPTH)
		return lsm_part_damaged(index->input, index->root.offset, "invalid depth of index");
	if (index->path == NULL)
	{
		index->path = lsm_env_alloc(index->arena, index->depth * sizeof(LsmIndexNode));
		for (uint64_t i = 0; i < index->depth; i++)
			index->path[i] = (LsmIndexNode){.buffer.arena = index->arena};
	}
	return read_node(index, (int) index->depth - 1, index->root, true);
}

static inline LsmReader
entry_reader(const LsmIndexNode *node, int i)
{
	LsmReader in = {node->bytes.data, node->starts, false};

	lsm_get_bytes(&in, lsm_load16(node->starts + (size_t) i * 2));
	return in;
}

/* Puts a node on the path at one of its entries, which becomes the index's. */
static LsmStatus
take_entry(LsmIndex *index, LsmIndexNode *node, int i)
{
	LsmReader in = entry_reader(node, i);

	node->at = i;
	index->last_key = lsm_get_slice(&in);
	index->block.offset = lsm_get_varint(&in);
	index->block.len = lsm_get_varint(&in);
	if (in.failed || index->block.offset >= node->part.offset)
		return damaged(index, node);
	return LSM_OK;
}

/* Goes from the entry that is taken at some height down to its first or last block. */
static LsmStatus
descend(LsmIndex *index, int height, bool last)
{
	while (--height >= 0)
	{
		LsmIndexNode *node = &index->path[height];

		LSM_TRY(read_node(index, height, index->block, false));
		LSM_TRY(take_entry(index, node, last ? node->count - 1 : 0));
	}
	return LSM_OK;
}

/* The first entry whose key is at least the given one, or the count. */
static int
search_node(const LsmIndexNode *node, LsmSlice key)
{
	int low = 0;
	int high = node->count;

	while (low < high)
	{
		int middle = low + (high - low) / 2;
		LsmReader in = entry_reader(node, middle);

		if (lsm_compare(lsm_get_slice(&in), key) >= 0)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

LsmStatus
lsm_index_seek(LsmIndex *index, LsmSlice key, bool *found)
{
	*found = false;
	LSM_TRY(read_root(index));

	int top = (int) index->depth - 1;

	for (int height = top; height >= 0; height--)
	{
		LsmIndexNode *node = &index->path[height];

		if (height < top)
			LSM_TRY(read_node(index, height, index->block, true));

		int at = search_node(node, key);

		if (at == node->count)
			return height == top ? LSM_OK : damaged(index, node);
		LSM_TRY(take_entry(index, node, at));
	}
	*found = true;
	return LSM_OK;
}

LsmStatus
lsm_index_last(LsmIndex *index, LsmSlice floor, bool *found)
{
	LSM_TRY(read_root(index));

	int top = (int) index->depth - 1;
	LsmIndexNode *root = &index->path[top];

	LSM_TRY(take_entry(index, root, root->count - 1));
	*found = lsm_compare(index->last_key, floor) >= 0;
	return *found ? descend(index, top, true) : LSM_OK;
}

/* Moves by one block, forward or back. */
static LsmStatus
move(LsmIndex *index, int by, LsmSlice floor, bool *found)
{
	uint64_t from = index->block.offset;

	*found = false;
	for (int height = 0; height < (int) index->depth; height++)
	{
		LsmIndexNode *node = &index->path[height];
		int at = node->at + by;

		if (at < 0 || at >= node->count)
			continue;

		/* A parent must end as its child does, or a seek would miss what a scan finds. */
		if (by > 0 && height > 0)
		{
			LsmSlice child_key = index->last_key;
			LsmReader in = entry_reader(node, node->at);

			if (!lsm_equal(lsm_get_slice(&in), child_key))
				return damaged(index, node);
		}
		LSM_TRY(take_entry(index, node, at));
		if (lsm_compare(index->last_key, floor) < 0)
			return LSM_OK;
		LSM_TRY(descend(index, height, by < 0));

		/* This keeps a damaged index from leading to the same blocks again and again. */
		if (by > 0 ? index->block.offset <= from : index->block.offset >= from)
			return damaged(index, &index->path[0]);
		*found = true;
		break;
	}
	return LSM_OK;
}

LsmStatus
lsm_index_next(LsmIndex *index, bool *found)
{
	return move(index, 1, lsm_slice(NULL, 0), found);
}

LsmStatus
lsm_index_previous(LsmIndex *index, LsmSlice floor, bool *found)
{
	return move(index, -1, floor, found);
}
