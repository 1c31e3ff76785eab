/*
 * owner.c
 *	  Running a view's expressions as its owner.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/syscache.h"

#include "src/view/owner.h"

WideSavedRole
wide_become_owner(Oid owner)
{
	WideSavedRole saved;

	GetUserIdAndSecContext(&saved.user, &saved.security_context);
	SetUserIdAndSecContext(owner, saved.security_context | SECURITY_RESTRICTED_OPERATION);
	saved.guc_level = NewGUCNestLevel();
	set_config_option("search_path", "pg_catalog, pg_temp", PGC_USERSET, PGC_S_SESSION,
					  GUC_ACTION_SAVE, true, 0, false);
	return saved;
}

void
wide_leave_owner(WideSavedRole saved)
{
	AtEOXact_GUC(false, saved.guc_level);
	SetUserIdAndSecContext(saved.user, saved.security_context);
}

Oid
wide_relation_owner(Oid relid)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));

	if (!HeapTupleIsValid(tuple))
		return InvalidOid;

	Oid owner = ((Form_pg_class) GETSTRUCT(tuple))->relowner;

	ReleaseSysCache(tuple);
	return owner;
}
