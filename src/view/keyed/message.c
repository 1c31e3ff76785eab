/*
 * message.c
 *	  What errors and faults say of a view's keys.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/view/keyed/definition.h"
#include "src/view/keyed/message.h"

bool
wide_may_see_source(Relation view)
{
	Oid base = wide_view_base(RelationGetRelid(view));

	return has_privs_of_role(GetUserId(), view->rd_rel->relowner) ||
		   (OidIsValid(base) && pg_class_aclcheck(base, GetUserId(), ACL_SELECT) == ACLCHECK_OK);
}

static char *
key_names(Relation view, int ncolumns)
{
	StringInfo names = makeStringInfo();

	for (int i = 0; i < ncolumns; i++)
		appendStringInfo(names, "%s%s", i > 0 ? ", " : "",
						 quote_identifier(get_attname(RelationGetRelid(view),
													  wide_table(view)->keys[i].attnum, false)));
	return names->data;
}

char *
wide_describe_key(Relation view, LsmSlice key, int ncolumns)
{
	const uint8 *at = key.data + LSM_TOKEN_SIZE;
	StringInfo values = makeStringInfo();

	for (int i = 0; i < ncolumns; i++)
	{
		const WideKeyColumn *column = &wide_table(view)->keys[i];
		Oid output;
		bool is_varlena;

		getTypeOutputInfo(column->base_type, &output, &is_varlena);
		appendStringInfo(
			values, "%s%s", i > 0 ? ", " : "",
			OidOutputFunctionCall(output, wide_key_read(column, &at, key.data + key.len)));
	}
	return psprintf("(%s)=(%s)", key_names(view, ncolumns), values->data);
}

void
wide_refuse_duplicate(Relation view, LsmSlice key, bool shows_key)
{
	int ncolumns = wide_table(view)->nkeys;

	ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
			errmsg("duplicate key value in wide view \"%s\"", RelationGetRelationName(view)),
			shows_key ? errdetail("Key %s is duplicated.", wide_describe_key(view, key, ncolumns))
					  : errdetail("Two rows would have the same (%s).", key_names(view, ncolumns)),
			errhint("The view needs a column that differs, such as a primary key, in its "
					"clustering key; wide.advise proposes one."),
			errtable(view));
}
