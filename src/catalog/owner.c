/*
 * owner.c
 *	  Running a view's expressions as its owner.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_class.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/guc.h"
#include "utils/syscache.h"

#include "src/catalog/owner.h"

WideSavedRole
wide_take_rights_of(Oid owner)
{
	WideSavedRole saved;

	GetUserIdAndSecContext(&saved.user, &saved.security_context);
	SetUserIdAndSecContext(owner, saved.security_context | SECURITY_RESTRICTED_OPERATION);
	saved.guc_level = NewGUCNestLevel();
	return saved;
}

void
wide_set_for_owner(const char *name, const char *value)
{
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
}

WideSavedRole
wide_become_owner(Oid owner)
{
	WideSavedRole saved = wide_take_rights_of(owner);

	wide_set_for_owner("search_path", "pg_catalog, pg_temp");
	return saved;
}

void
wide_leave_owner(WideSavedRole saved)
{
	AtEOXact_GUC(false, saved.guc_level);
	SetUserIdAndSecContext(saved.user, saved.security_context);
}

static bool
is_user_function(Oid function, void *context)
{
	HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for function %u", function);

	Form_pg_proc form = (Form_pg_proc) GETSTRUCT(tuple);
	bool compiled = form->prolang == INTERNALlanguageId || form->prolang == ClanguageId;
	bool harmless = compiled && form->provolatile == PROVOLATILE_IMMUTABLE;

	ReleaseSysCache(tuple);
	return !harmless;
}

static bool
may_run_user_code(Node *node, void *context)
{
	if (node == NULL)
		return false;
	switch (nodeTag(node))
	{
		case T_List:
		case T_Var:
		case T_Const:
		case T_FuncExpr:
		case T_OpExpr:
		case T_ScalarArrayOpExpr:
		case T_BoolExpr:
		case T_NullTest:
		case T_BooleanTest:
		case T_CaseExpr:
		case T_CaseWhen:
		case T_CaseTestExpr:
		case T_CoalesceExpr:
		case T_RelabelType:
		case T_CoerceViaIO:
			return check_functions_in_node(node, is_user_function, NULL) ||
				   expression_tree_walker(node, may_run_user_code, NULL);
		default:
			return true;
	}
}

bool
wide_may_run_user_code(Node *expr)
{
	return may_run_user_code(expr, NULL);
}
