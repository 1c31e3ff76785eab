/*
 * space.c
 *	  Finding free pages, lowest first, so that the file's tail comes free.
 */
#include "storage/file/space.h"

#include <stdlib.h>

#include "storage/file/page.h"

/* A layer passes over gaps smaller than this part of what it asks for. */
#define SMALLEST_SHARE 16

void
lsm_space_list(const LsmManifest *manifest, LsmBuffer *extents)
{
	LsmExtent metapage = {0, 1};

	lsm_put_bytes(extents, &metapage, sizeof(LsmExtent));
	if (manifest->overflow.count > 0)
		lsm_put_bytes(extents, &manifest->overflow, sizeof(LsmExtent));
	for (int i = 0; i < manifest->nlayers; i++)
		lsm_put_bytes(extents, manifest->layers[i].extents,
					  (size_t) manifest->layers[i].nextents * sizeof(LsmExtent));
}

static int
compare_extents(const void *a, const void *b)
{
	uint32_t x = ((const LsmExtent *) a)->start;
	uint32_t y = ((const LsmExtent *) b)->start;

	return (x > y) - (x < y);
}

/* Returns how many there are. */
int
lsm_space_sort(LsmBuffer *extents)
{
	size_t count = extents->len / sizeof(LsmExtent);

	qsort(extents->data, count, sizeof(LsmExtent), compare_extents);
	return (int) count;
}

uint32_t
lsm_space_used(const LsmManifest *manifest)
{
	uint32_t used = 1 + manifest->overflow.count;

	for (int i = 0; i < manifest->nlayers; i++)
		used += lsm_layer_pages(&manifest->layers[i]);
	return used;
}

uint32_t
lsm_space_layers_end(const LsmManifest *manifest)
{
	uint32_t end = 1;

	for (int i = 0; i < manifest->nlayers; i++)
		for (int j = 0; j < manifest->layers[i].nextents; j++)
		{
			LsmExtent extent = manifest->layers[i].extents[j];

			end = LSM_MAX(end, extent.start + extent.count);
		}
	return end;
}

uint32_t
lsm_space_end(const LsmManifest *manifest)
{
	return LSM_MAX(lsm_space_layers_end(manifest),
				   manifest->overflow.start + manifest->overflow.count);
}

LsmExtent
lsm_space_find(Lsm *db, uint32_t least, uint32_t most)
{
	LsmBuffer list = {.arena = db->draft.arena};
	LsmExtent gap = {0, most};

	lsm_space_list(&db->manifest, &list);
	lsm_space_list(&db->draft, &list);

	int count = lsm_space_sort(&list);
	const LsmExtent *used = (const LsmExtent *) list.data;

	for (int i = 0; i < count; i++)
	{
		if (used[i].start > gap.start && used[i].start - gap.start >= least)
		{
			gap.count = LSM_MIN(most, used[i].start - gap.start);
			break;
		}
		gap.start = LSM_MAX(gap.start, used[i].start + used[i].count);
	}
	lsm_env_free(list.data);
	return gap;
}

void
lsm_space_insert(LsmArena *arena, LsmLayer *layer, int position, LsmExtent extent)
{
	LsmExtent *old = layer->extents;

	if (position > 0 && old[position - 1].start + old[position - 1].count == extent.start)
	{
		old[position - 1].count += extent.count;
		return;
	}
	layer->extents = lsm_env_alloc(arena, (size_t) (layer->nextents + 1) * sizeof(LsmExtent));
	for (int i = 0; i < layer->nextents; i++)
		layer->extents[i + (i >= position)] = old[i];
	layer->extents[position] = extent;
	layer->nextents++;
}

void
lsm_space_grow(Lsm *db, LsmLayer *layer, uint32_t npages)
{
	uint32_t least = LSM_MAX(1, npages / SMALLEST_SHARE);

	while (npages > 0)
	{
		LsmExtent extent = lsm_space_find(db, LSM_MIN(least, npages), npages);

		lsm_space_insert(db->draft.arena, layer, layer->nextents, extent);
		npages -= extent.count;
	}
}

void
lsm_space_keep(LsmLayer *layer, uint32_t first, uint32_t end)
{
	uint32_t index = layer->first_page;
	int kept = 0;

	for (int i = 0; i < layer->nextents; i++)
	{
		LsmExtent extent = layer->extents[i];
		uint32_t from = LSM_MAX(index, first);
		uint32_t to = LSM_MIN(index + extent.count, end);

		if (from < to)
			layer->extents[kept++] = (LsmExtent){extent.start + (from - index), to - from};
		index += extent.count;
	}
	layer->nextents = kept;
	layer->first_page = LSM_MAX(layer->first_page, first);
}
