/*
 * ctids.c
 *	  Sets of row versions of one table, and running a plan on them.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "lib/qunique.h"
#include "utils/array.h"
#include "utils/guc.h"
#include "utils/plancache.h"

#include "src/view/joined/ctids.h"

/* A generic plan expects ten elements.  Far beyond that, planning afresh pays. */
#define MAX_GENERIC_COUNT 100

WideCtids *
wide_ctids_create(void)
{
	WideCtids *set = palloc(sizeof(WideCtids));

	*set = (WideCtids){.capacity = 8, .items = palloc(8 * sizeof(ItemPointerData))};
	return set;
}

void
wide_ctids_add(WideCtids *set, ItemPointer ctid)
{
	if (set->count == set->capacity)
	{
		set->capacity *= 2;
		set->items = repalloc(set->items, set->capacity * sizeof(ItemPointerData));
	}
	set->items[set->count++] = *ctid;
	set->sorted = false;
}

static int
compare_ctids(const void *a, const void *b)
{
	return ItemPointerCompare(unconstify(void *, a), unconstify(void *, b));
}

static void
sort_set(WideCtids *set)
{
	if (set->sorted)
		return;
	qsort(set->items, set->count, sizeof(ItemPointerData), compare_ctids);
	set->count = (int) qunique(set->items, set->count, sizeof(ItemPointerData), compare_ctids);
	set->sorted = true;
}

bool
wide_ctids_contain(WideCtids *set, ItemPointer ctid)
{
	sort_set(set);
	return bsearch(ctid, set->items, set->count, sizeof(ItemPointerData), compare_ctids) != NULL;
}

static ArrayType *
make_array(const WideCtids *set)
{
	Datum *elements = palloc(set->count * sizeof(Datum));

	for (int i = 0; i < set->count; i++)
		elements[i] = PointerGetDatum(&set->items[i]);

	ArrayType *array = construct_array(elements, set->count, TIDOID, sizeof(ItemPointerData), false,
									   TYPALIGN_SHORT);

	pfree(elements);
	return array;
}

/*
 * There is mostly one element, where a generic plan would read whole tables for
 * its ten.  The penalty on a scan that no index can replace must not pass for
 * work that is worth compiling.  Until the GUC nesting level ends.
 */
static void
prefer_indexes(void)
{
	static const char *const settings[] = {"enable_seqscan", "jit"};

	for (size_t i = 0; i < lengthof(settings); i++)
		set_config_option(settings[i], "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
						  false);
}

void
wide_ctids_run(WideCtids *set, SPIPlanPtr plan, Snapshot snapshot, WideRowCallback callback,
			   void *arg)
{
	if (set->count == 0)
		return;
	sort_set(set);

	ArrayType *array = make_array(set);
	ParamListInfo params = makeParamList(1);
	CachedPlanSource *statement = linitial(SPI_plan_get_plan_sources(plan));
	bool generic = set->count <= MAX_GENERIC_COUNT;
	int level = NewGUCNestLevel();

	params->params[0] = (ParamExternData){
		.value = PointerGetDatum(array), .pflags = PARAM_FLAG_CONST, .ptype = TIDARRAYOID};
	statement->cursor_options = generic ? CURSOR_OPT_GENERIC_PLAN : CURSOR_OPT_CUSTOM_PLAN;
	if (generic)
		prefer_indexes();
	wide_run_plan(plan, params, snapshot, callback, arg);
	AtEOXact_GUC(true, level);
	pfree(array);
}
