/*
 * message.c
 *	  What errors and faults say of a view's keys.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/row/key_text.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/message.h"

bool
wide_may_see_source(Relation view)
{
	Oid base = wide_view_base(RelationGetRelid(view));

	return has_privs_of_role(GetUserId(), view->rd_rel->relowner) ||
		   (OidIsValid(base) && pg_class_aclcheck(base, GetUserId(), ACL_SELECT) == ACLCHECK_OK);
}

void
wide_refuse_duplicate(Relation view, LsmSlice key, bool shows_key)
{
	int ncolumns = wide_table(view)->nkeys;

	ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
			errmsg("duplicate key value in wide view \"%s\"", RelationGetRelationName(view)),
			shows_key
				? errdetail("Key %s is duplicated.", wide_describe_key(view, key, ncolumns))
				: errdetail("Two rows would have the same (%s).", wide_key_names(view, ncolumns)),
			errhint("The view needs a column that differs, such as a primary key, in its "
					"clustering key; wide.advise proposes one."),
			errtable(view));
}
