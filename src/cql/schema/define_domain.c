/*
 * define_domain.c
 *	  The domains that tell the CQL type of a field or of a key column.
 *
 * Each serves the one that it is named for, so none is shared between owners.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/cql/schema/define_type.h"
#include "src/cql/schema/schema.h"

/* owner.column, with a number after it if need be. */
static const char *
free_name(Oid schema, const char *owner, const char *column)
{
	char *stem = psprintf("%s.%s", owner, column);
	const char *name = stem;

	stem[pg_mbcliplen(stem, (int) strlen(stem), NAMEDATALEN - (int) sizeof(".99999"))] = '\0';
	for (int number = 1;
		 SearchSysCacheExists2(TYPENAMENSP, CStringGetDatum(name), ObjectIdGetDatum(schema));
		 number++)
		name = psprintf("%s.%d", stem, number);
	return quote_qualified_identifier(get_namespace_name(schema), name);
}

static void
add_user_types(StringInfo oids, const CqlType *type)
{
	if (type->kind == CQL_UDT)
		appendStringInfo(oids, "%s'%u'", oids->len > 0 ? ", " : "", type->oid);
	for (int i = 0; type->kind != CQL_UDT && i < type->nmembers; i++)
		add_user_types(oids, type->members[i]);
}

const char *
cql_create_domain(Oid schema, const char *owner, const char *column, const CqlType *type)
{
	const char *name = free_name(schema, owner, column);
	StringInfo oids = makeStringInfo();

	add_user_types(oids, type);
	cql_run_ddl(psprintf("CREATE DOMAIN %s AS %s CONSTRAINT cql_type"
						 " CHECK (wide._fits_cql(VALUE, %s, ARRAY[%s]::pg_catalog.regtype[]))",
						 name, cql_sql_declaration(type), quote_literal_cstr(cql_format_type(type)),
						 oids->data));
	return name;
}

void
cql_drop_unused_domains(Oid schema)
{
	List *domains = cql_list_oids(
		psprintf("SELECT t.oid FROM pg_catalog.pg_constraint c JOIN pg_catalog.pg_type t"
				 " ON t.oid OPERATOR(pg_catalog.=) c.contypid"
				 " WHERE c.conname OPERATOR(pg_catalog.=) 'cql_type'"
				 " AND c.connamespace OPERATOR(pg_catalog.=) '%u'"
				 " AND pg_catalog.pg_has_role(t.typowner, 'USAGE')"
				 " AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d"
				 "  WHERE d.refclassid OPERATOR(pg_catalog.=) '%u'"
				 "  AND d.refobjid OPERATOR(pg_catalog.=) ANY (ARRAY[t.oid, t.typarray])"
				 "  AND d.deptype OPERATOR(pg_catalog.=) 'n')",
				 schema, TypeRelationId));

	foreach_oid(domain, domains)
	{
		if (cql_domain_type(domain, NULL) != NULL)
			cql_run_ddl(psprintf("DROP DOMAIN %s", format_type_be_qualified(domain)));
	}
}
