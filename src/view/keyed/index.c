/*
 * index.c
 *	  Views that are indexes: their rows are readable only with the rights on their base.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "catalog/pg_class.h"
#include "foreign/foreign.h"
#include "optimizer/optimizer.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/index.h"

bool
wide_is_declared_index(Oid relid)
{
	if (wide_bool_option(GetForeignTable(relid)->options, "base_privileges"))
		return true;

	Oid base = wide_view_base(relid);
	const char *entry = psprintf(" %s:", get_rel_name(relid));

	for (AttrNumber attnum = 1; OidIsValid(base) && get_attname(base, attnum, true); attnum++)
	{
		const char *indexes = wide_option(GetForeignColumnOptions(base, attnum), "cql_index");

		if (indexes != NULL && strstr(psprintf(" %s", indexes), entry) != NULL)
			return true;
	}
	return false;
}

static bool
may_read_sources(const WideView *view, Oid role)
{
	Bitmapset *columns = NULL;

	if (pg_class_aclcheck(view->base_relid, role, ACL_SELECT) == ACLCHECK_OK)
		return true;
	pull_varattnos((Node *) view->filter, 1, &columns);
	for (int i = 0; i < view->natts; i++)
		pull_varattnos((Node *) view->exprs[i], 1, &columns);
	for (int i = -1; (i = bms_next_member(columns, i)) >= 0;)
	{
		AttrNumber attnum = (AttrNumber) (i + FirstLowInvalidHeapAttributeNumber);

		if (pg_attribute_aclcheck(view->base_relid, attnum, role, ACL_SELECT) != ACLCHECK_OK)
			return false;
	}
	return true;
}

/* An index that has lost its base is its owner's alone. */
void
wide_check_index_privileges(Relation rel, Oid role)
{
	Oid relid = RelationGetRelid(rel);

	if (!wide_is_index(rel) || object_ownercheck(RelationRelationId, relid, role))
		return;

	Oid base_relid = wide_view_base(relid);

	if (OidIsValid(base_relid))
	{
		Relation base = table_open(base_relid, AccessShareLock);
		List *views = wide_views(base);

		table_close(base, NoLock);
		foreach_ptr(WideView, view, views)
		{
			if (view->relid == relid && may_read_sources(view, role))
				return;
		}
	}
	ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("permission denied for index \"%s\"", RelationGetRelationName(rel)),
			errdetail("Reading an index needs SELECT on its columns in the table that it is of."));
}
