/*
 * through_view.c
 *	  Giving a table's rows from those of the view that its scan reads.
 */
#include "postgres.h"

#include "access/table.h"
#include "executor/executor.h"

#include "src/compat.h"
#include "src/fdw/plan/route.h"
#include "src/fdw/run/through_view.h"
#include "src/view/keyed/view.h"

WideRoute *
wide_route_begin(Relation table, Oid view_relid, EState *estate)
{
	Relation relation = try_table_open(view_relid, AccessShareLock);

	if (relation == NULL)
		return NULL;

	foreach_ptr(WideView, view, wide_views(table))
	{
		if (view->relid != view_relid || !wide_view_is_routable(view, estate->es_snapshot))
			continue;

		WideRoute *route = palloc0(sizeof(WideRoute));

		route->table = table;
		route->view = relation;
		route->column_of = view->column_of;
		route->copy = ExecInitExtraTupleSlot(estate, RelationGetDescr(table), &TTSOpsVirtual);
		route->row = ExecInitExtraTupleSlot(estate, RelationGetDescr(table), &TTSOpsVirtual);
		ExecStoreAllNullTuple(route->copy);
		initStringInfo(&route->key);
		return route;
	}
	table_close(relation, NoLock);
	return NULL;
}

static void
end_lookup(WideRoute *route)
{
	if (route->lookup != NULL)
		wide_reader_end(route->lookup);
	route->lookup = NULL;
}

void
wide_route_end(WideRoute *route)
{
	end_lookup(route);
	table_close(route->view, NoLock);
}

Bitmapset *
wide_route_project(WideRoute *route, const Bitmapset *columns, bool records, Snapshot snapshot)
{
	const WideTable *table = wide_table(route->table);
	Bitmapset *view_columns = NULL;
	int attnum = -1;

	end_lookup(route);
	route->copied = NULL;
	if (records || !wide_view_covers(table, route->column_of, columns))
	{
		route->lookup =
			wide_reader_begin(route->table, snapshot, &(WideReadOptions){.columns = columns});
		for (int i = 0; i < table->nkeys; i++)
			route->copied = bms_add_member(route->copied, table->keys[i].attnum);
	}
	else
		route->copied = bms_copy(columns);

	while ((attnum = bms_next_member(route->copied, attnum)) >= 0)
		view_columns = bms_add_member(view_columns, route->column_of[attnum - 1]);
	return view_columns;
}

TupleTableSlot *
wide_route_row(WideRoute *route, TupleTableSlot *view_row)
{
	TupleTableSlot *copy = ExecClearTuple(route->copy);
	int attnum = -1;

	while ((attnum = bms_next_member(route->copied, attnum)) >= 0)
	{
		int from = route->column_of[attnum - 1] - 1;

		copy->tts_values[attnum - 1] = view_row->tts_values[from];
		copy->tts_isnull[attnum - 1] = view_row->tts_isnull[from];
	}
	ExecStoreVirtualTuple(copy);
	if (route->lookup == NULL)
		return copy;

	WideKey key = wide_row_key(route->table, wide_table(route->table), copy->tts_values,
							   copy->tts_isnull, &route->key);

	return wide_reader_get(route->lookup, key, route->row) ? route->row : NULL;
}
