/*
 * rights.c
 *	  Working on a copy with its owner's rights.
 *
 * Rows are read with no rewriter, and some with no executor, so their checks are made here.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"

#include "src/view/joined/rights.h"

static bool
may_read(Oid role, Oid relid, const Bitmapset *columns)
{
	if (pg_class_aclcheck(relid, role, ACL_SELECT) == ACLCHECK_OK)
		return true;
	for (int member = -1; (member = bms_next_member(columns, member)) >= 0;)
		if (pg_attribute_aclcheck(relid, (AttrNumber) (member + FirstLowInvalidHeapAttributeNumber),
								  role, ACL_SELECT) != ACLCHECK_OK)
			return false;
	return pg_attribute_aclcheck_all(relid, role, ACL_SELECT, ACLMASK_ANY) == ACLCHECK_OK;
}

WideSavedRole
wide_become_copy_owner(const WideCopyStatements *statements)
{
	for (int i = 0; i < statements->join->ntables; i++)
	{
		Oid relid = statements->join->tables[i].relid;

		if (!may_read(statements->owner, relid, statements->tables[i].columns))
			aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, get_rel_name(relid));

		/* A policy could hide a row now that it showed before: fail, rather than drift. */
		if (check_enable_rls(relid, statements->owner, true) == RLS_ENABLED)
			ereport(
				ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg(
					"wide view \"%s\" would be affected by row-level security policy for table \"%s\"",
					get_rel_name(statements->copy), get_rel_name(relid)));
	}
	if (!statements->runs_user_code)
		return wide_take_rights_of(statements->owner);

	WideSavedRole saved = wide_become_owner(statements->owner);

	wide_set_for_owner("row_security", "off");
	return saved;
}
