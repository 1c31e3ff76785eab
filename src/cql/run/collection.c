/*
 * collection.c
 *	  A column's elements with their write times, and the two cells that store them.
 *
 * The column's own cell holds the elements that are present.  Its history holds the
 * floor and the elements that were removed since, as JSON:
 *
 *	 [floor or null, dated, [[key, time, dated], ...]]
 *
 * With no history, the floor is the time of the column's cell.  A field's key is its
 * position.  A list's elements have none: only a write that finds one can name it, so
 * none is remembered once it has gone.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "src/cql/run/collection.h"
#include "src/cql/run/rules.h"
#include "src/cql/run/times.h"

/* Unless one write removes more.  Many would make every write of a queue dearer. */
#define MAX_REMOVED 128

CqlCollection
cql_empty_collection(const CqlColumn *column, WideElementMerge *merge)
{
	const CqlType *type = column->type;

	return (CqlCollection){.column = column,
						   .type = type,
						   .key_type =
							   type->kind == CQL_UDT ? cql_scalar_type(CQL_INT) : type->members[0],
						   .merge = merge};
}

CqlElement *
cql_new_element(CqlCollection *collection, const CqlValue *key, const CqlValue *value,
				LsmCell stamp)
{
	CqlElement *element = palloc(sizeof(CqlElement));

	CHECK_FOR_INTERRUPTS();
	stamp.column = collection->column->attnum;
	stamp.kind = value != NULL ? LSM_CELL_BYTES : LSM_CELL_NULL;
	*element = (CqlElement){key, value, stamp, collection->nmade++};
	return element;
}

static int
count_places(const CqlType *type, const CqlValue *value)
{
	return value == NULL ? 0 : value->nitems / (type->kind == CQL_MAP ? 2 : 1);
}

static CqlElement *
element_at(CqlCollection *collection, const CqlValue *value, int place, LsmCell stamp)
{
	const CqlValue *const *items = value->items;

	if (collection->type->kind == CQL_UDT)
		return cql_new_element(collection, cql_value(.integer = place), items[place], stamp);
	if (collection->type->kind == CQL_MAP)
		return cql_new_element(collection, items[(Size) place * 2], items[((Size) place * 2) + 1],
							   stamp);
	return cql_new_element(collection, items[place], items[place], stamp);
}

List *
cql_elements_of(CqlCollection *collection, const CqlValue *value, LsmCell stamp)
{
	List *elements = NIL;

	for (int i = 0; i < count_places(collection->type, value); i++)
	{
		CqlElement *element = element_at(collection, value, i, stamp);

		if (element->value != NULL)
			elements = lappend(elements, element);
	}
	return elements;
}

void
cql_forget_removed(CqlCollection *collection)
{
	List *present = NIL;

	foreach_ptr(CqlElement, element, collection->elements)
	{
		if (element->value != NULL)
			present = lappend(present, element);
	}
	collection->elements = present;
}

const CqlValue *
cql_collection_value(const CqlCollection *collection)
{
	const CqlType *type = collection->type;
	bool has_fields = type->kind == CQL_UDT;
	CqlValue value = {
		.items = cql_new_items(has_fields ? type->nmembers : 2 * list_length(collection->elements)),
		.nitems = has_fields ? type->nmembers : 0};

	foreach_ptr(CqlElement, element, collection->elements)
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
history_type(const CqlCollection *collection)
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
load_history(CqlCollection *collection, const LsmCell *cell)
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
						cql_new_element(collection, removed[0], NULL, stamp_from(removed + 1)));
	}
}

static void
load_value(CqlCollection *collection, const LsmCell *cell)
{
	const CqlColumn *column = collection->column;
	WideCompound compound = wide_compound_get(cell, collection->merge->type, PG_INT64_MIN);
	const CqlValue *value = cql_from_datum(column->type, column->sql_type, compound.value);
	int *positions = cql_stored_positions(column, compound.value, value, compound.count);

	for (int i = 0; i < count_places(column->type, value); i++)
	{
		if (positions[i] < 0)
			continue;

		CqlElement *element = element_at(collection, value, i, compound.stamps[positions[i]]);

		if (element->value == NULL)
			continue;
		if (element->stamp.expiry <= collection->merge->now)
			element = cql_new_element(collection, element->key, NULL, element->stamp);
		collection->elements = lappend(collection->elements, element);
	}
}

CqlCollection
cql_load_collection(const CqlColumn *column, WideElementMerge *merge)
{
	CqlCollection collection = cql_empty_collection(column, merge);

	if (merge->history.kind == LSM_CELL_ABSENT)
		collection.floor = merge->cell;
	else if (merge->history.kind == LSM_CELL_BYTES)
		load_history(&collection, &merge->history);
	if (merge->cell.kind == LSM_CELL_BYTES)
		load_value(&collection, &merge->cell);
	if (column->type->kind == CQL_LIST)
		cql_forget_removed(&collection);
	collection.nloaded = collection.nmade;
	return collection;
}

static int
compare_by_age(const ListCell *a, const ListCell *b)
{
	const CqlElement *x = lfirst(a);
	const CqlElement *y = lfirst(b);

	return x->stamp.time != y->stamp.time ? (x->stamp.time < y->stamp.time ? 1 : -1)
										  : x->serial - y->serial;
}

static const CqlValue *
remembered_removals(const CqlCollection *collection)
{
	List *fresh = NIL;
	List *stored = NIL;

	foreach_ptr(CqlElement, element, collection->elements)
	{
		List **list = element->serial < collection->nloaded ? &stored : &fresh;

		if (element->value == NULL)
			*list = lappend(*list, element);
	}
	list_sort(stored, compare_by_age);
	stored = list_truncate(stored, MAX_REMOVED - list_length(fresh));

	List *all = list_concat(fresh, stored);
	CqlValue kept = {.items = cql_new_items(list_length(all))};

	foreach_ptr(CqlElement, element, all)
		kept.items[kept.nitems++] = triple(element->key, cql_value(.integer = element->stamp.time),
										   cql_value(.integer = element->stamp.dated));
	return cql_new_value(kept);
}

static LsmCell
history_cell(const CqlCollection *collection, const LsmCell *cell)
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
compound_of(const CqlCollection *collection)
{
	const CqlColumn *column = collection->column;
	const CqlValue *value = cql_collection_value(collection);
	int place = 0;

	if (value == NULL)
		return (WideCompound){0};

	WideCompound compound = wide_compound(cql_column_datum(column, value), collection->merge->type,
										  &collection->merge->write);
	int *positions = cql_stored_positions(column, compound.value, value, compound.count);

	foreach_ptr(CqlElement, element, collection->elements)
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
void
cql_store_collection(const CqlCollection *collection)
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
