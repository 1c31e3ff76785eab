/*
 * ctids.c
 *	  Sets of row versions of one table, which may be partitioned.
 */
#include "postgres.h"

#include "lib/qunique.h"

#include "src/view/rows/ctids.h"

WideCtids *
wide_ctids_create(void)
{
	WideCtids *set = palloc(sizeof(WideCtids));

	*set = (WideCtids){.capacity = 4, .items = palloc(4 * sizeof(WideCtid)), .sorted = true};
	return set;
}

void
wide_ctids_add(WideCtids *set, WideCtid ctid)
{
	if (set->count == set->capacity)
	{
		set->capacity *= 2;
		set->items = repalloc_huge(set->items, set->capacity * sizeof(WideCtid));
	}
	set->items[set->count++] = ctid;
	set->sorted = set->count == 1;
}

static int
compare_ctids(const void *left, const void *right)
{
	WideCtid *a = unconstify(void *, left);
	WideCtid *b = unconstify(void *, right);

	if (a->relid != b->relid)
		return a->relid < b->relid ? -1 : 1;
	return ItemPointerCompare(&a->place, &b->place);
}

static void
sort_set(WideCtids *set)
{
	if (set->sorted)
		return;
	qsort(set->items, set->count, sizeof(WideCtid), compare_ctids);
	set->count = (int) qunique(set->items, set->count, sizeof(WideCtid), compare_ctids);
	set->sorted = true;
}

bool
wide_ctids_contain(WideCtids *set, WideCtid ctid)
{
	sort_set(set);
	return bsearch(&ctid, set->items, set->count, sizeof(WideCtid), compare_ctids) != NULL;
}

int
wide_ctids_span(WideCtids *set, int first)
{
	int end = first;

	sort_set(set);
	while (end < set->count && set->items[end].relid == set->items[first].relid)
		end++;
	return end - first;
}
