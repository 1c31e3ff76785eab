/*
 * elements.c
 *	  Writing a collection, or a user-defined type that is not frozen, element by element.
 *
 * Each element is settled as a cell is.  A write must also be no earlier than the
 * floor, which is when the column was last cleared.
 *
 * A statement's changes to a list happen in turn.  Those to anything else happen at
 * once, and a removal beats an addition of the same key.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "src/cql/run/collection.h"
#include "src/cql/run/elements.h"
#include "src/cql/run/rules.h"

static bool
note_outcome(CqlCollection *collection, bool won, const LsmCell *rival)
{
	if (!won)
		collection->merge->lost_to = Max(collection->merge->lost_to, rival->time);
	return won;
}

/* Whether the write comes after whatever has cleared the column or deleted the row. */
static bool
is_admitted(CqlCollection *collection)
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

static CqlElement *
winner(CqlCollection *collection, CqlElement *later, CqlElement *earlier)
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

static CqlElement *
written(CqlCollection *collection, const CqlValue *key, const CqlValue *value)
{
	LsmCell stamp = collection->merge->write;

	if (value == NULL)
		stamp.expiry = LSM_NEVER;
	return cql_new_element(collection, key, value, stamp);
}

static int
compare_by_key(const void *a, const void *b, void *key_type)
{
	const CqlElement *x = lfirst((const ListCell *) a);
	const CqlElement *y = lfirst((const ListCell *) b);
	int order = cql_compare(key_type, x->key, y->key);

	CHECK_FOR_INTERRUPTS();
	return order != 0 ? order : x->serial - y->serial;
}

/* Leaves one element for each key, in their order. */
static void
settle_keys(CqlCollection *collection)
{
	List *all = collection->elements;
	List *settled = NIL;

	if (all == NIL)
		return;
	qsort_arg(list_head(all), list_length(all), sizeof(ListCell), compare_by_key,
			  (void *) collection->key_type);
	foreach_ptr(CqlElement, element, all)
	{
		CqlElement *last = settled != NIL ? llast(settled) : NULL;

		if (last != NULL && cql_compare(collection->key_type, last->key, element->key) == 0)
			llast(settled) = winner(collection, element, last);
		else
			settled = lappend(settled, element);
	}
	collection->elements = settled;
}

static void
add(CqlCollection *collection, const CqlValue *value, bool in_front)
{
	List *added = is_admitted(collection)
					  ? cql_elements_of(collection, value, collection->merge->write)
					  : NIL;

	collection->elements = in_front ? list_concat(added, collection->elements)
									: list_concat(collection->elements, added);
}

static void
put(CqlCollection *collection, const CqlValue *key, const CqlValue *value)
{
	if (is_admitted(collection))
		collection->elements = lappend(collection->elements, written(collection, key, value));
}

static void
change_keyed(CqlCollection *collection, const CqlChange *change)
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
replace_in_list(CqlCollection *collection, ListCell *place, const CqlValue *value)
{
	lfirst(place) = winner(collection, written(collection, NULL, value), lfirst(place));
}

static void
subtract_from_list(CqlCollection *collection, const CqlValue *list)
{
	const CqlType *set_type = cql_collection_type(CQL_SET, collection->key_type);
	const CqlValue *set = cql_compound_value(set_type, list->items, list->nitems);
	ListCell *place;

	foreach(place, collection->elements)
		if (cql_find_key(set_type, set, ((const CqlElement *) lfirst(place))->value) >= 0)
			replace_in_list(collection, place, NULL);
}

static void
change_list(CqlCollection *collection, const CqlChange *change)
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
		if (((const CqlElement *) lfirst(place))->value != NULL)
			return;
	}
	cql_forget_removed(collection);
}

static void
apply_changes(CqlCollection *collection, List *changes)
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
clear(CqlCollection *collection, bool deleting)
{
	bool breaks_ties = collection->merge->breaks_ties;
	LsmCell floor = collection->merge->write;
	List *later = NIL;

	floor.time += breaks_ties && deleting && floor.dated && floor.time < PG_INT64_MAX;
	foreach_ptr(CqlElement, element, collection->elements)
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

void
cql_merge_changes(const CqlColumn *column, List *changes, WideElementMerge *merge)
{
	CqlCollection collection = cql_load_collection(column, merge);

	apply_changes(&collection, changes);
	cql_store_collection(&collection);
}

void
cql_merge_assignment(const CqlColumn *column, bool deleting, WideElementMerge *merge)
{
	CqlCollection collection = cql_load_collection(column, merge);
	WideRowSpace space = {.context = CurrentMemoryContext};

	clear(&collection, deleting);
	if (merge->write.kind != LSM_CELL_NULL)
		add(&collection,
			cql_from_datum(column->type, column->sql_type,
						   wide_cell_get(&merge->write, merge->type, &space)),
			false);
	if (column->type->kind != CQL_LIST)
		settle_keys(&collection);
	cql_store_collection(&collection);
}

const CqlValue *
cql_changed_elements(const CqlColumn *column, List *changes, const CqlValue *before)
{
	WideElementMerge timeless = {.write.expiry = LSM_NEVER};
	CqlCollection collection = cql_empty_collection(column, &timeless);

	add(&collection, before, false);
	apply_changes(&collection, changes);
	return cql_collection_value(&collection);
}
