/*
 * elements.c
 *	  Writing a collection, or a user-defined type that is not frozen, element by element.
 *
 * Each element is settled as a cell is.  A write must also be no earlier than the
 * floor, which is when the column was last cleared.  The column's history holds that
 * and the elements that were removed since, as JSON:
 *
 *	 [floor or null, dated, [[key, time, dated], ...]]
 *
 * With no history, the floor is the time of the column's cell.  A field's key is its
 * position.  A list's elements have none: only a write that finds one can name it, so
 * none is remembered once it has gone.
 *
 * A statement's changes to a list happen in turn.  Those to anything else happen at
 * once, and a removal beats an addition of the same key.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "src/cql/run/elements.h"
#include "src/cql/run/rules.h"
#include "src/cql/run/times.h"

/* Unless one write removes more.  Many would make every write of a queue dearer. */
#define MAX_REMOVED 128

typedef struct Element
{
	const CqlValue *key;
	const CqlValue *value; /* NULL once it is removed */
	LsmCell stamp;
	int serial; /* a later write has a greater one */
} Element;

typedef struct Collection
{
	const CqlColumn *column;
	const CqlType *type;
	const CqlType *key_type;
	WideElementMerge *merge;
	LsmCell floor; /* absent if it was never cleared */
	List *elements;
	int nmade;
	int nloaded; /* those with a lower serial were stored */
} Collection;

static Collection
empty_collection(const CqlColumn *column, WideElementMerge *merge)
{
	const CqlType *type = column->type;

	return (Collection){.column = column,
						.type = type,
						.key_type =
							type->kind == CQL_UDT ? cql_scalar_type(CQL_INT) : type->members[0],
						.merge = merge};
}

static Element *
new_element(Collection *collection, const CqlValue *key, const CqlValue *value, LsmCell stamp)
{
	Element *element = palloc(sizeof(Element));

	CHECK_FOR_INTERRUPTS();
	stamp.column = collection->column->attnum;
	stamp.kind = value != NULL ? LSM_CELL_BYTES : LSM_CELL_NULL;
	*element = (Element){key, value, stamp, collection->nmade++};
	return element;
}

static int
count_places(const CqlType *type, const CqlValue *value)
{
	return value == NULL ? 0 : value->nitems / (type->kind == CQL_MAP ? 2 : 1);
}

static Element *
element_at(Collection *collection, const CqlValue *value, int place, LsmCell stamp)
{
	const CqlValue *const *items = value->items;

	if (collection->type->kind == CQL_UDT)
		return new_element(collection, cql_value(.integer = place), items[place], stamp);
	if (collection->type->kind == CQL_MAP)
		return new_element(collection, items[(Size) place * 2], items[((Size) place * 2) + 1],
						   stamp);
	return new_element(collection, items[place], items[place], stamp);
}

/* Nulls are no elements. */
static List *
elements_of(Collection *collection, const CqlValue *value, LsmCell stamp)
{
	List *elements = NIL;

	for (int i = 0; i < count_places(collection->type, value); i++)
	{
		Element *element = element_at(collection, value, i, stamp);

		if (element->value != NULL)
			elements = lappend(elements, element);
	}
	return elements;
}

/* ---- Settling ---- */

static bool
note_outcome(Collection *collection, bool won, const LsmCell *rival)
{
	if (!won)
		collection->merge->lost_to = Max(collection->merge->lost_to, rival->time);
	return won;
}

/* Whether the write comes after whatever has cleared the column or deleted the row. */
static bool
is_admitted(Collection *collection)
{
	const WideElementMerge *merge = collection->merge;
	const LsmCell *floor = &collection->floor;
	LsmCell write = merge->write;

	write.kind = LSM_CELL_BYTES;
	return (floor->kind == LSM_CELL_ABSENT ||
			note_outcome(collection, wide_precedence(&write, floor, false, merge->now) > 0,
						 floor)) &&
		   (merge->deleted == NULL ||
			note_outcome(collection,
						 wide_precedence(&write, merge->deleted, merge->breaks_ties, merge->now) >
							 0,
						 merge->deleted));
}

static Element *
winner(Collection *collection, Element *later, Element *earlier)
{
	const WideElementMerge *merge = collection->merge;
	const CqlType *type = collection->type;
	int precedence =
		wide_precedence(&later->stamp, &earlier->stamp, merge->breaks_ties, merge->now);

	if (precedence == 0 && later->value != NULL && earlier->value != NULL)
		precedence = cql_compare_encoded(
			type->members[type->kind == CQL_UDT ? later->key->integer : type->nmembers - 1],
			later->value, earlier->value);
	if (!note_outcome(collection, precedence >= 0, &earlier->stamp))
		return earlier;
	later->stamp.time = Max(later->stamp.time, earlier->stamp.time);
	return later;
}

static Element *
written(Collection *collection, const CqlValue *key, const CqlValue *value)
{
	LsmCell stamp = collection->merge->write;

	if (value == NULL)
		stamp.expiry = LSM_NEVER;
	return new_element(collection, key, value, stamp);
}

static int
compare_by_key(const void *a, const void *b, void *key_type)
{
	const Element *x = lfirst((const ListCell *) a);
	const Element *y = lfirst((const ListCell *) b);
	int order = cql_compare(key_type, x->key, y->key);

	CHECK_FOR_INTERRUPTS();
	return order != 0 ? order : x->serial - y->serial;
}

/* Leaves one element for each key, in their order. */
static void
settle_keys(Collection *collection)
{
	List *all = collection->elements;
	List *settled = NIL;

	if (all == NIL)
		return;
	qsort_arg(list_head(all), list_length(all), sizeof(ListCell), compare_by_key,
			  (void *) collection->key_type);
	foreach_ptr(Element, element, all)
	{
		Element *last = settled != NIL ? llast(settled) : NULL;

		if (last != NULL && cql_compare(collection->key_type, last->key, element->key) == 0)
			llast(settled) = winner(collection, element, last);
		else
			settled = lappend(settled, element);
	}
	collection->elements = settled;
}

static void
add(Collection *collection, const CqlValue *value, bool in_front)
{
	List *added =
		is_admitted(collection) ? elements_of(collection, value, collection->merge->write) : NIL;

	collection->elements = in_front ? list_concat(added, collection->elements)
									: list_concat(collection->elements, added);
}

static void
put(Collection *collection, const CqlValue *key, const CqlValue *value)
{
	if (is_admitted(collection))
		collection->elements = lappend(collection->elements, written(collection, key, value));
}

static void
change_keyed(Collection *collection, const CqlChange *change)
{
	if (change->kind == CQL_ADD)
		add(collection, change->value, false);
	else if (change->kind == CQL_ASSIGN_ELEMENT)
		put(collection, change->subscript, change->value);
	else
		for (int i = 0; i < change->value->nitems; i++)
			put(collection, change->value->items[i], NULL);
}

static void
forget_removed(Collection *collection)
{
	List *present = NIL;

	foreach_ptr(Element, element, collection->elements)
	{
		if (element->value != NULL)
			present = lappend(present, element);
	}
	collection->elements = present;
}

static void
replace_in_list(Collection *collection, ListCell *place, const CqlValue *value)
{
	lfirst(place) = winner(collection, written(collection, NULL, value), lfirst(place));
}

static void
subtract_from_list(Collection *collection, const CqlValue *list)
{
	const CqlType *set_type = cql_collection_type(CQL_SET, collection->key_type);
	const CqlValue *set = cql_compound_value(set_type, list->items, list->nitems);
	ListCell *place;

	foreach(place, collection->elements)
		if (cql_find_key(set_type, set, ((const Element *) lfirst(place))->value) >= 0)
			replace_in_list(collection, place, NULL);
}

static void
change_list(Collection *collection, const CqlChange *change)
{
	int length = list_length(collection->elements);

	if (change->kind == CQL_ADD || change->kind == CQL_PREPEND)
		add(collection, change->value, change->kind == CQL_PREPEND);
	else if (change->kind == CQL_SUBTRACT)
		subtract_from_list(collection, change->value);
	else if (change->subscript->integer < 0 || change->subscript->integer >= length)
		ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
				errmsg("list \"%s\" has no position %d", collection->column->name,
					   (int) change->subscript->integer),
				errdetail("Its length is %d, and positions start at 0.", length));
	else
	{
		ListCell *place = list_nth_cell(collection->elements, (int) change->subscript->integer);

		/* A statement may set thousands of positions, so none of them may cost a pass. */
		replace_in_list(collection, place, change->value);
		if (((const Element *) lfirst(place))->value != NULL)
			return;
	}
	forget_removed(collection);
}

static void
apply_changes(Collection *collection, List *changes)
{
	bool is_list = collection->type->kind == CQL_LIST;
	List *removals = NIL;

	foreach_ptr(CqlChange, change, changes)
	{
		if (change->column != collection->column)
			continue;
		if (is_list)
			change_list(collection, change);
		else if (change->kind == CQL_SUBTRACT || change->value == NULL)
			removals = lappend(removals, change);
		else
			change_keyed(collection, change);
	}
	foreach_ptr(CqlChange, change, removals)
		change_keyed(collection, change);
	if (!is_list)
		settle_keys(collection);
}

/* By Cassandra's rule, an assignment spares what has its own time and a DELETE does not. */
static void
clear(Collection *collection, bool deleting)
{
	bool breaks_ties = collection->merge->breaks_ties;
	LsmCell floor = collection->merge->write;
	List *later = NIL;

	floor.time += breaks_ties && deleting && floor.dated && floor.time < PG_INT64_MAX;
	foreach_ptr(Element, element, collection->elements)
	{
		bool cleared = wide_precedence(&floor, &element->stamp, false, 0) > 0 &&
					   !(breaks_ties && floor.dated && floor.time == element->stamp.time);

		if (!note_outcome(collection, cleared, &element->stamp))
			later = lappend(later, element);
	}
	collection->elements = later;
	if (collection->floor.kind == LSM_CELL_ABSENT ||
		wide_precedence(&floor, &collection->floor, false, 0) > 0)
		collection->floor = floor;
}

static const CqlValue *
value_of(const Collection *collection)
{
	const CqlType *type = collection->type;
	bool has_fields = type->kind == CQL_UDT;
	CqlValue value = {
		.items = cql_new_items(has_fields ? type->nmembers : 2 * list_length(collection->elements)),
		.nitems = has_fields ? type->nmembers : 0};

	foreach_ptr(Element, element, collection->elements)
	{
		if (element->value == NULL)
			continue;
		if (type->kind == CQL_MAP)
			value.items[value.nitems++] = element->key;
		value.items[has_fields ? element->key->integer : value.nitems++] = element->value;
	}
	return cql_null_if_empty(type, cql_new_value(value));
}

/* ---- To and from cells ---- */

static const CqlType *
triple_type(const CqlType *first, const CqlType *second, const CqlType *third)
{
	CqlType *type = cql_compound_type(CQL_TUPLE, 3, true);

	type->members[0] = first;
	type->members[1] = second;
	type->members[2] = third;
	return type;
}

static const CqlValue *
triple(const CqlValue *first, const CqlValue *second, const CqlValue *third)
{
	const CqlValue **items = cql_new_items(3);

	items[0] = first;
	items[1] = second;
	items[2] = third;
	return cql_value(.items = items, .nitems = 3);
}

static const CqlType *
history_type(const Collection *collection)
{
	const CqlType *time = cql_scalar_type(CQL_BIGINT);
	const CqlType *dated = cql_scalar_type(CQL_BOOLEAN);

	return triple_type(
		time, dated, cql_collection_type(CQL_LIST, triple_type(collection->key_type, time, dated)));
}

/* From a time and whether it is dated. */
static LsmCell
stamp_from(const CqlValue *const *items)
{
	if (items[0] == NULL || items[1] == NULL)
		return (LsmCell){0};
	return (LsmCell){.kind = LSM_CELL_NULL,
					 .dated = items[1]->integer != 0,
					 .time = items[0]->integer,
					 .expiry = LSM_NEVER};
}

static void
load_history(Collection *collection, const LsmCell *cell)
{
	Datum json = DirectFunctionCall1(
		jsonb_in, CStringGetDatum(pnstrdup((const char *) cell->bytes, cell->len)));
	const CqlValue *history = cql_from_stored_json(history_type(collection), DatumGetJsonbP(json));

	if (history == NULL)
		return;
	collection->floor = stamp_from(history->items);
	for (int i = 0; history->items[2] != NULL && i < history->items[2]->nitems; i++)
	{
		const CqlValue *const *removed = history->items[2]->items[i]->items;

		if (removed[0] != NULL)
			collection->elements =
				lappend(collection->elements,
						new_element(collection, removed[0], NULL, stamp_from(removed + 1)));
	}
}

static void
load_value(Collection *collection, const LsmCell *cell)
{
	const CqlColumn *column = collection->column;
	WideCompound compound = wide_compound_get(cell, collection->merge->type, PG_INT64_MIN);
	const CqlValue *value = cql_from_datum(column->type, column->sql_type, compound.value);
	int *positions = cql_stored_positions(column, compound.value, value, compound.count);

	for (int i = 0; i < count_places(column->type, value); i++)
	{
		if (positions[i] < 0)
			continue;

		Element *element = element_at(collection, value, i, compound.stamps[positions[i]]);

		if (element->value == NULL)
			continue;
		if (element->stamp.expiry <= collection->merge->now)
			element = new_element(collection, element->key, NULL, element->stamp);
		collection->elements = lappend(collection->elements, element);
	}
}

static Collection
load(const CqlColumn *column, WideElementMerge *merge)
{
	Collection collection = empty_collection(column, merge);

	if (merge->history.kind == LSM_CELL_ABSENT)
		collection.floor = merge->cell;
	else if (merge->history.kind == LSM_CELL_BYTES)
		load_history(&collection, &merge->history);
	if (merge->cell.kind == LSM_CELL_BYTES)
		load_value(&collection, &merge->cell);
	if (column->type->kind == CQL_LIST)
		forget_removed(&collection);
	collection.nloaded = collection.nmade;
	return collection;
}

static int
compare_by_age(const ListCell *a, const ListCell *b)
{
	const Element *x = lfirst(a);
	const Element *y = lfirst(b);

	return x->stamp.time != y->stamp.time ? (x->stamp.time < y->stamp.time ? 1 : -1)
										  : x->serial - y->serial;
}

static const CqlValue *
remembered_removals(const Collection *collection)
{
	List *fresh = NIL;
	List *stored = NIL;

	foreach_ptr(Element, element, collection->elements)
	{
		List **list = element->serial < collection->nloaded ? &stored : &fresh;

		if (element->value == NULL)
			*list = lappend(*list, element);
	}
	list_sort(stored, compare_by_age);
	stored = list_truncate(stored, MAX_REMOVED - list_length(fresh));

	List *all = list_concat(fresh, stored);
	CqlValue kept = {.items = cql_new_items(list_length(all))};

	foreach_ptr(Element, element, all)
		kept.items[kept.nitems++] = triple(element->key, cql_value(.integer = element->stamp.time),
										   cql_value(.integer = element->stamp.dated));
	return cql_new_value(kept);
}

static LsmCell
history_cell(const Collection *collection, const LsmCell *cell)
{
	const LsmCell *floor = &collection->floor;
	bool has_floor = floor->kind != LSM_CELL_ABSENT;
	const CqlValue *removed = remembered_removals(collection);
	StringInfoData json;

	if (removed->nitems == 0 && has_floor && floor->time == cell->time &&
		floor->dated == cell->dated)
		return (LsmCell){0};
	initStringInfo(&json);
	cql_print_json(&json, history_type(collection),
				   triple(has_floor ? cql_value(.integer = floor->time) : NULL,
						  cql_value(.integer = floor->dated), removed),
				   true);
	return (LsmCell){.kind = LSM_CELL_BYTES,
					 .dated = cell->dated,
					 .len = json.len,
					 .bytes = (const uint8 *) json.data,
					 .time = cell->time,
					 .expiry = LSM_NEVER};
}

static WideCompound
compound_of(const Collection *collection)
{
	const CqlColumn *column = collection->column;
	const CqlValue *value = value_of(collection);
	int place = 0;

	if (value == NULL)
		return (WideCompound){0};

	WideCompound compound = wide_compound(cql_column_datum(column, value), collection->merge->type,
										  &collection->merge->write);
	int *positions = cql_stored_positions(column, compound.value, value, compound.count);

	foreach_ptr(Element, element, collection->elements)
	{
		if (element->value == NULL)
			continue;

		int position = positions[column->type->kind == CQL_UDT ? element->key->integer : place++];

		if (position >= 0)
			compound.stamps[position] = element->stamp;
	}
	return compound;
}

/* The cell gets the latest time of any write to it, by which a write of the whole is judged. */
static void
store(const Collection *collection)
{
	WideElementMerge *merge = collection->merge;
	const LsmCell *others[] = {&merge->cell, &collection->floor};
	LsmCell cell = merge->write;

	for (size_t i = 0; i < lengthof(others); i++)
		if (others[i]->kind != LSM_CELL_ABSENT && others[i]->time > cell.time)
			cell = *others[i];
	wide_compound_set(&cell, merge->type, compound_of(collection));
	merge->history = history_cell(collection, &cell);
	merge->cell = cell;
}

void
cql_merge_changes(const CqlColumn *column, List *changes, WideElementMerge *merge)
{
	Collection collection = load(column, merge);

	apply_changes(&collection, changes);
	store(&collection);
}

void
cql_merge_assignment(const CqlColumn *column, bool deleting, WideElementMerge *merge)
{
	Collection collection = load(column, merge);
	WideRowSpace space = {.context = CurrentMemoryContext};

	clear(&collection, deleting);
	if (merge->write.kind != LSM_CELL_NULL)
		add(&collection,
			cql_from_datum(column->type, column->sql_type,
						   wide_cell_get(&merge->write, merge->type, &space)),
			false);
	if (column->type->kind != CQL_LIST)
		settle_keys(&collection);
	store(&collection);
}

const CqlValue *
cql_changed_elements(const CqlColumn *column, List *changes, const CqlValue *before)
{
	WideElementMerge timeless = {.write.expiry = LSM_NEVER};
	Collection collection = empty_collection(column, &timeless);

	add(&collection, before, false);
	apply_changes(&collection, changes);
	return value_of(&collection);
}
