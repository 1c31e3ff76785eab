/*
 * access.c
 *	  The privileges that a store asks for, beside its own.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "src/am/access.h"
#include "src/catalog/feed_link.h"
#include "src/catalog/lookup.h"
#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/index.h"

void
wide_refuse_on_store(void)
{
	ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
			errmsg("cannot do this to the store of a wide table"),
			errhint("Use the wide table instead."));
}

static Oid
table_of(Relation store)
{
	TupleDesc descriptor = RelationGetDescr(store);
	Oid relid = wide_store_table(RelationGetRelid(store));

	if (!OidIsValid(relid))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("store \"%s\" belongs to no wide table", RelationGetRelationName(store)),
				errhint("Restore its table, with the same schema and owner."));
	if (descriptor->natts != 1 || TupleDescAttr(descriptor, 0)->atttypid != TEXTOID)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("store \"%s\" must have one column, of type text",
					   RelationGetRelationName(store)));
	return relid;
}

Oid
wide_refilling_base(Oid relid)
{
	return wide_view_options(relid).manual ? InvalidOid : wide_view_base(relid);
}

static bool
may_read(Oid relid)
{
	return pg_class_aclcheck(relid, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
		   pg_attribute_aclcheck_all(relid, GetUserId(), ACL_SELECT, ACLMASK_ALL) == ACLCHECK_OK;
}

/* Asks only the catalogs, since a store's scan must not lock its table. */
static bool
is_withheld_index(Oid relid)
{
	if (wide_view_options(relid).source == NULL || !wide_is_declared_index(relid) ||
		object_ownercheck(RelationRelationId, relid, GetUserId()))
		return false;

	Oid base = wide_view_base(relid);

	return !OidIsValid(base) || !may_read(base);
}

Oid
wide_check_store_readable(Relation store)
{
	if (RelationGetNumberOfBlocks(store) == 0 &&
		!OidIsValid(wide_store_table(RelationGetRelid(store))))
		return InvalidOid;

	Oid relid = table_of(store);

	if (wide_is_feed(relid))
	{
		wide_check_feed_privileges(relid, GetUserId());
		return relid;
	}
	if (may_read(relid) && !is_withheld_index(relid))
		return relid;

	Oid base = wide_refilling_base(relid);

	if (!OidIsValid(base) || !may_read(base))
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FOREIGN_TABLE, get_rel_name(relid));
	return InvalidOid;
}

Oid
wide_check_store_writable(Relation store)
{
	Oid relid = table_of(store);

	wide_require_owner(relid, OBJECT_FOREIGN_TABLE);
	return relid;
}
