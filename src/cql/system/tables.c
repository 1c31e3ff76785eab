/*
 * tables.c
 *	  Which system table gets its rows from where.
 */
#include "postgres.h"

#include "src/cql/schema/schema.h"
#include "src/cql/system/rows.h"
#include "src/cql/system/system.h"

/* The others are of things that there are none of, such as peers and functions. */
static const struct
{
	const char *table;
	CqlRowMaker make;
} makers[] = {
	{"IndexInfo", cql_make_built_indexes},
	{"built_views", cql_make_built_views},
	{"columns", cql_make_columns},
	{"indexes", cql_make_indexes},
	{"keyspaces", cql_make_keyspaces},
	{"local", cql_make_local},
	{"tables", cql_make_tables},
	{"types", cql_make_types},
	{"views", cql_make_views},
};

static void
scan_table(const CqlScan *scan)
{
	for (size_t i = 0; i < lengthof(makers); i++)
	{
		if (strcmp(makers[i].table, scan->where->table->name) == 0)
			cql_scan_rows(scan, makers[i].make);
	}
}

const CqlTable *
cql_find_system_table(CqlName name)
{
	CqlTable *table = cql_system_table(name);

	if (table != NULL)
		table->source = scan_table;
	return table;
}
