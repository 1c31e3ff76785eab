/*
 * skiplist.c
 *	  Searching and adding to a memtable.
 */
#include "storage/log/skiplist.h"

#define MAX_HEIGHT 12

/* Bytes of the log between marks. */
#define MARK_INTERVAL 2048

/* The directory points to leaves, and they to the heads of lists.  Both come on first use. */
#define LEAF_SIZE 128
#define LISTS (LSM_DIRECTORY_SIZE * LEAF_SIZE)

/* Where a key belongs in its list: after previous, and at each level behind links[level]. */
typedef struct Splice
{
	LsmPtr previous;
	LsmPtr *links[MAX_HEIGHT];
} Splice;

static int
list_of(LsmSlice key)
{
	int bits = (key.len > 0 ? key.data[0] << 8 : 0) | (key.len > 1 ? key.data[1] : 0);

	return bits / (0x10000 / LISTS);
}

static int
last_list(LsmSlice upper)
{
	return upper.data != NULL ? list_of(upper) : LISTS - 1;
}

/* NULL if the list was never used. */
static LsmPtr *
find_head(LsmPool *pool, const LsmLists *lists, int list)
{
	LsmPtr leaf = lists->directory[list / LEAF_SIZE];
	LsmPtr head = leaf != 0 ? ((const LsmPtr *) lsm_pool_at(pool, leaf))[list % LEAF_SIZE] : 0;

	return head != 0 ? lsm_pool_at(pool, head) : NULL;
}

/* Follows a link to an array of links, which is made if need be.  NULL if out of room. */
static LsmPtr *
follow(LsmPool *pool, LsmMemtable *memtable, LsmPtr *link, size_t count)
{
	if (*link == 0)
	{
		*link = lsm_pool_alloc(pool, memtable, count * sizeof(LsmPtr));
		if (*link == 0)
			return NULL;
		memset(lsm_pool_at(pool, *link), 0, count * sizeof(LsmPtr));
	}
	return lsm_pool_at(pool, *link);
}

static LsmPtr *
make_head(LsmPool *pool, LsmMemtable *memtable, LsmLists *lists, int list)
{
	LsmPtr *leaf = follow(pool, memtable, &lists->directory[list / LEAF_SIZE], LEAF_SIZE);

	return leaf != NULL ? follow(pool, memtable, &leaf[list % LEAF_SIZE], MAX_HEIGHT) : NULL;
}

static void
find_splice(LsmPool *pool, LsmPtr *head, LsmSlice key, Splice *splice)
{
	LsmPtr *next = head;
	LsmPtr beyond = 0; /* known not to be before the key */

	splice->previous = 0;
	for (int level = MAX_HEIGHT - 1; level >= 0; level--)
	{
		while (next[level] != beyond)
		{
			LsmNode *node = lsm_pool_at(pool, next[level]);

			if (key.data != NULL && lsm_compare(lsm_node_key(node), key) >= 0)
			{
				beyond = next[level];
				break;
			}
			splice->previous = next[level];
			next = node->next;
		}
		splice->links[level] = &next[level];
	}
}

/* The first node of the lists from one to another. */
static LsmPtr
first_node(LsmPool *pool, const LsmLists *lists, int from, int to)
{
	for (int list = from; list <= to; list++)
	{
		const LsmPtr *head = find_head(pool, lists, list);

		if (head != NULL && head[0] != 0)
			return head[0];
		if (lists->directory[list / LEAF_SIZE] == 0)
			list |= LEAF_SIZE - 1;
	}
	return 0;
}

/* The last node before a key, in the lists from one down to another. */
static LsmPtr
last_node(LsmPool *pool, const LsmLists *lists, LsmSlice key, int from, int to)
{
	Splice splice = {.previous = 0};

	for (int list = from; list >= to && splice.previous == 0; list--)
	{
		LsmPtr *head = find_head(pool, lists, list);

		if (head != NULL)
			find_splice(pool, head, key, &splice);
		if (lists->directory[list / LEAF_SIZE] == 0)
			list &= ~(LEAF_SIZE - 1);
	}
	return splice.previous;
}

LsmPtr
lsm_skiplist_from(LsmPool *pool, const LsmLists *lists, LsmSlice key, LsmSlice upper)
{
	int list = list_of(key);
	LsmPtr *head = find_head(pool, lists, list);
	Splice splice;

	if (key.len == 0)
		return first_node(pool, lists, 0, last_list(upper));
	if (head != NULL)
	{
		find_splice(pool, head, key, &splice);
		if (*splice.links[0] != 0)
			return *splice.links[0];
	}
	return first_node(pool, lists, list + 1, last_list(upper));
}

LsmPtr
lsm_skiplist_before(LsmPool *pool, const LsmLists *lists, LsmSlice key, LsmSlice lower)
{
	return last_node(pool, lists, key, last_list(key), list_of(lower));
}

LsmPtr
lsm_skiplist_next(LsmPool *pool, const LsmLists *lists, const LsmNode *node, LsmSlice upper)
{
	if (node->next[0] != 0)
		return node->next[0];
	return first_node(pool, lists, list_of(lsm_node_key(node)) + 1, last_list(upper));
}

LsmPtr
lsm_skiplist_previous(LsmPool *pool, const LsmLists *lists, const LsmNode *node, LsmSlice lower)
{
	LsmSlice key = lsm_node_key(node);

	if (node->previous != 0)
		return node->previous;
	return last_node(pool, lists, key, list_of(key) - 1, list_of(lower));
}

void
lsm_skiplist_prefetch(LsmPool *pool, const LsmMemtable *memtable, const LsmRecord *records,
					  int count)
{
	for (int i = 0; i < count; i++)
	{
		const LsmPtr *head = find_head(pool, &memtable->keys, list_of(records[i].key));

		if (head == NULL)
			continue;
		__builtin_prefetch(head);
		__builtin_prefetch(head + MAX_HEIGHT - 1);
	}
	for (int i = 0; i < count; i++)
	{
		const LsmPtr *head = find_head(pool, &memtable->keys, list_of(records[i].key));

		for (int level = 0; head != NULL && level < MAX_HEIGHT && head[level] != 0; level++)
		{
			const LsmNode *node = lsm_pool_at(pool, head[level]);

			__builtin_prefetch(node);
			__builtin_prefetch((const uint8_t *) (node->next + level) + records[i].key.len);
		}
	}
}

/* One node in four reaches the next level, by a hash of its place in the log. */
static int
choose_height(uint64_t position)
{
	uint64_t bits = (position + 1) * UINT64_C(0x9e3779b97f4a7c15);

	bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
	return LSM_MIN(1 + __builtin_clzll(bits | 1) / 2, MAX_HEIGHT);
}

static bool
starts_with(LsmPool *pool, LsmPtr ptr, LsmSlice partition)
{
	const LsmNode *node = lsm_pool_at(pool, ptr);

	return ptr != 0 &&
		   lsm_equal(lsm_slice(lsm_node_key(node).data, node->partition_len), partition);
}

/* ---- The reach of range tombstones: a link, just before their node, to a length (4) and bytes
 * ---- */

#define REACH_LINK 8

static LsmPtr *
reach_link(const LsmNode *node)
{
	return (LsmPtr *) ((uint8_t *) node - REACH_LINK);
}

LsmSlice
lsm_node_reach(LsmPool *pool, const LsmNode *node)
{
	const uint8_t *stored = lsm_pool_at(pool, *reach_link(node));

	return lsm_slice(stored + 4, lsm_load32(stored));
}

static LsmPtr
store_reach(LsmPool *pool, LsmMemtable *memtable, LsmSlice lower)
{
	LsmPtr ptr = lsm_pool_alloc(pool, memtable, 4 + lower.len);
	uint8_t *stored = lsm_pool_at(pool, ptr);

	if (ptr == 0)
		return 0;
	lsm_store32(stored, (uint32_t) lower.len);
	if (lower.len > 0)
		memcpy(stored + 4, lower.data, lower.len);
	return ptr;
}

/* Reaches ascend along a partition, so those that a new lower bound lessens lie together. */
static void
extend_reach(LsmPool *pool, LsmNode *node, const LsmEntry *entry, LsmPtr lower)
{
	LsmSlice partition = lsm_partition(&entry->head);

	if (node->newest == 0)
		*reach_link(node) = starts_with(pool, node->next[0], partition)
								? *reach_link(lsm_pool_at(pool, node->next[0]))
								: lower;
	for (bool first = true;; first = false)
	{
		if (lsm_compare(lsm_node_reach(pool, node), entry->survey.first) > 0)
			*reach_link(node) = lower;
		else if (!first)
			break;
		if (!starts_with(pool, node->previous, partition))
			break;
		node = lsm_pool_at(pool, node->previous);
	}
}

/* ---- Adding ---- */

static LsmNode *
add_node(LsmPool *pool, LsmMemtable *memtable, const LsmRecord *head, const Splice *splice)
{
	int height = choose_height(memtable->info.position);
	LsmPtr following = *splice->links[0];
	size_t before = head->kind == LSM_DELETE_RANGE ? REACH_LINK : 0;
	LsmPtr ptr =
		lsm_pool_alloc(pool, memtable,
					   before + sizeof(LsmNode) + (size_t) height * sizeof(LsmPtr) + head->key.len);

	if (ptr == 0)
		return NULL;
	ptr += (LsmPtr) (before / 8);

	LsmNode *node = lsm_pool_at(pool, ptr);

	*node = (LsmNode){.previous = splice->previous,
					  .key_len = (uint16_t) head->key.len,
					  .partition_len = (uint16_t) head->partition_len,
					  .height = (uint8_t) height};
	memcpy(node->next + height, head->key.data, head->key.len);
	for (int level = 0; level < height; level++)
	{
		node->next[level] = *splice->links[level];
		*splice->links[level] = ptr;
	}
	if (following != 0)
		((LsmNode *) lsm_pool_at(pool, following))->previous = ptr;

	if (before == 0 && !starts_with(pool, splice->previous, lsm_partition(head)) &&
		!starts_with(pool, following, lsm_partition(head)))
		memtable->info.partitions++;
	return node;
}

/* A mark that finds no room is only put off. */
static void
leave_mark(LsmPool *pool, LsmMemtable *memtable)
{
	LsmMark *end = &memtable->end;
	LsmPtr mark = lsm_pool_alloc(pool, memtable, sizeof(LsmMark));

	if (mark == 0)
		return;
	end->position = memtable->info.position;
	*(LsmMark *) lsm_pool_at(pool, mark) = *end;
	end->earlier = mark;
}

static void
count_record(LsmMemtable *memtable, LsmNode *node, const LsmEntry *entry)
{
	const LsmRecord *head = &entry->head;

	memtable->info.records++;
	memtable->info.tombstones += head->kind == LSM_DELETE || head->kind == LSM_DELETE_RANGE;
	memtable->info.borrowed += entry->survey.borrowed;
	memtable->end.max_xid = LSM_MAX(memtable->end.max_xid, head->xid);
	memtable->end.max_time = LSM_MAX(memtable->end.max_time, entry->survey.latest);
	if (memtable->info.min_xid == LSM_FROZEN || head->xid < memtable->info.min_xid)
		memtable->info.min_xid = head->xid;
	if (head->kind == LSM_PUT)
	{
		memtable->info.rows += !node->was_put;
		node->was_put = true;
		memtable->info.first_expiry = LSM_MIN(memtable->info.first_expiry, head->expiry);
		memtable->info.end_of_life = LSM_MAX(memtable->info.end_of_life, head->expiry);
	}
}

/* Whether nobody can need a key's newest version once there is another. */
static bool
makes_needless(const LsmRecord *head, const LsmVersion *newest)
{
	if (head->kind != newest->kind)
		return false;

	/* A key is only locked once the last lock on it has ended. */
	if (head->kind == LSM_LOCK)
		return true;

	/* A view sees all that a command wrote, or none of it. */
	return head->kind == LSM_PUT && head->xid == newest->xid && head->cid == newest->cid;
}

bool
lsm_skiplist_add(LsmPool *pool, LsmMemtable *memtable, const LsmEntry *entry)
{
	const LsmRecord *head = &entry->head;
	LsmSlice body = entry->body;
	bool is_range = head->kind == LSM_DELETE_RANGE;
	size_t body_len = body.len <= LSM_INLINE_BODY ? body.len : 0;
	LsmPtr ptr = lsm_pool_alloc(pool, memtable, offsetof(LsmVersion, body) + body_len);
	LsmPtr *list = make_head(pool, memtable, is_range ? &memtable->ranges : &memtable->keys,
							 list_of(head->key));
	LsmPtr lower = is_range ? store_reach(pool, memtable, entry->survey.first) : 0;
	Splice splice;

	if (ptr == 0 || list == NULL || (is_range && lower == 0))
		return false;
	find_splice(pool, list, head->key, &splice);

	LsmNode *node = lsm_pool_at(pool, *splice.links[0]);

	if (*splice.links[0] == 0 || !lsm_equal(lsm_node_key(node), head->key))
		node = add_node(pool, memtable, head, &splice);
	if (node == NULL)
		return false;

	LsmVersion *version = lsm_pool_at(pool, ptr);
	const LsmVersion *newest = lsm_pool_at(pool, node->newest);
	bool replaces = node->newest != 0 && makes_needless(head, newest);

	version->position = memtable->info.position;
	version->xid = head->xid;
	version->expiry = head->expiry;
	version->older = replaces ? newest->older : node->newest;
	version->cid = head->cid;
	version->len = (uint32_t) entry->len;
	version->body_len = (uint16_t) body_len;
	version->kind = (uint8_t) head->kind;
	memcpy(version->body, body.data, body_len);
	if (is_range)
	{
		version->latest =
			LSM_MAX(entry->survey.latest, node->newest != 0 ? newest->latest : INT64_MIN);
		extend_reach(pool, node, entry, lower);
	}
	node->newest = ptr;
	if (memtable->info.position >= memtable->end.position + MARK_INTERVAL)
		leave_mark(pool, memtable);
	count_record(memtable, node, entry);
	return true;
}

/* A cursor that is on the version, or about to be, still finds the older ones from it. */
void
lsm_skiplist_unlink(LsmPool *pool, LsmNode *node, LsmPtr version)
{
	const LsmVersion *dead = lsm_pool_at(pool, version);
	LsmPtr *link = &node->newest;

	while (*link != 0 && ((LsmVersion *) lsm_pool_at(pool, *link))->position > dead->position)
		link = &((LsmVersion *) lsm_pool_at(pool, *link))->older;
	if (*link == version && dead->older != 0)
		*link = dead->older;
}
