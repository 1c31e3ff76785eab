/*
 * grouping.c
 *	  Recognizing a GROUP BY whose groups lie in stretches of the key's order.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/fdw/plan/grouping.h"
#include "src/fdw/plan/vector_test.h"

/* For these date_trunc() keeps a time's offset, so no change of the clocks brings one back. */
static bool
is_unit_within_day(Expr *expr)
{
	if (!IsA(expr, Const) || ((Const *) expr)->constisnull)
		return false;

	char *name = TextDatumGetCString(((Const *) expr)->constvalue);
	int unit;

	if (DecodeUnits(0, downcase_truncate_identifier(name, (int) strlen(name), false), &unit) !=
		UNITS)
		return false;
	return unit == DTK_HOUR || unit == DTK_MINUTE || unit == DTK_SECOND || unit == DTK_MILLISEC ||
		   unit == DTK_MICROSEC;
}

/* What kind of bucket a function makes, and of which of its arguments. */
static WideBucketKind
bucket_function(Oid function, List *arguments, int *position)
{
	*position = 1;
	switch (function)
	{
		case F_DATE_TRUNC_TEXT_TIMESTAMP:
		case F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP:
		case F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ:
			return WIDE_BUCKET_STEADY;
		case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
			return is_unit_within_day(linitial(arguments)) ? WIDE_BUCKET_STEADY : WIDE_BUCKET_LOCAL;
		case F_DATE_TRUNC_TEXT_TIMESTAMPTZ_TEXT:
			return is_unit_within_day(linitial(arguments)) ? WIDE_BUCKET_STEADY : WIDE_BUCKET_NONE;
		default:
			break;
	}
	*position = 0;
	switch (function)
	{
		case F_DATE_TIMESTAMP:
		case F_INT2DIV:
		case F_INT24DIV:
		case F_INT4DIV:
		case F_INT8DIV:
		case F_INT84DIV:
			return WIDE_BUCKET_STEADY;
		case F_DATE_TIMESTAMPTZ:
			return WIDE_BUCKET_LOCAL;
		default:
			return wide_is_own_function(function, "bucket") ? WIDE_BUCKET_STEADY : WIDE_BUCKET_NONE;
	}
}

/* The index of the key column that an expression is a bucket of, or -1. */
static int
bucketed_key(const WideKeyExprs *key, Expr *expr, WideBucketKind *kind)
{
	if (!IsA(expr, FuncExpr) && !IsA(expr, OpExpr))
		return -1;

	bool call = IsA(expr, FuncExpr);
	Oid function = call ? ((FuncExpr *) expr)->funcid : get_opcode(((OpExpr *) expr)->opno);
	List *arguments = call ? ((FuncExpr *) expr)->args : ((OpExpr *) expr)->args;
	int position;

	*kind = bucket_function(function, arguments, &position);
	if (*kind == WIDE_BUCKET_NONE)
		return -1;
	foreach_ptr(Expr, argument, arguments)
	{
		if (foreach_current_index(argument) != position && !wide_is_scan_constant(argument))
			return -1;
	}
	return wide_key_index(key, list_nth(arguments, position));
}

bool
wide_is_static_column(const WideAccess *access, Expr *expr)
{
	const WideRelInfo *info = access->source->key.rel->fdw_private;
	AttrNumber attnum = wide_plain_column(expr);

	return attnum != InvalidAttrNumber && info->table->columns[attnum - 1].is_static;
}

/* Makes the stretches share so many columns.  A bucket of one of those follows from them. */
static void
lengthen_prefix(WideGrouping *grouping, int nkeys)
{
	if (nkeys <= grouping->nkeys)
		return;
	grouping->nkeys = nkeys;
	grouping->bucket = NULL;
	grouping->bucket_kind = WIDE_BUCKET_NONE;
}

static void
add_bucket(WideGrouping *grouping, int index, Expr *bucket, WideBucketKind kind)
{
	lengthen_prefix(grouping, index);
	if (index < grouping->nkeys)
		return;
	if (grouping->bucket != NULL)
		lengthen_prefix(grouping, index + 1);
	else
	{
		grouping->bucket = bucket;
		grouping->bucket_kind = kind;
	}
}

/* Under a nondeterministic collation, equal values may lie apart. */
static bool
groups_by_bytes(Expr *expr)
{
	Oid collation = exprCollation((Node *) expr);

	return !OidIsValid(collation) || get_collation_isdeterministic(collation);
}

bool
wide_find_grouping(const WideAccess *access, WideGrouping *grouping)
{
	const WideKeyExprs *key = &access->source->key;
	List *clauses = key->root->parse->groupClause;
	Bitmapset *fixed = access->keyed ? bms_copy(access->condition->single) : NULL;

	*grouping = (WideGrouping){.whole = true};
	if (clauses == NIL)
		return true;
	if (OidIsValid(access->source->view) || access->ctids != NULL)
		return false;

	grouping->exprs = get_sortgrouplist_exprs(clauses, key->root->processed_tlist);
	grouping->nkeys = key->npartition;
	foreach_ptr(Expr, expr, grouping->exprs)
	{
		int index = wide_key_index(key, expr);
		WideBucketKind kind;

		if (index >= 0)
		{
			lengthen_prefix(grouping, index + 1);
			if (groups_by_bytes(expr))
				fixed = bms_add_member(fixed, index);
		}
		else if ((index = bucketed_key(key, expr, &kind)) >= 0)
			add_bucket(grouping, index, expr, kind);
		else if (!wide_is_static_column(access, expr) && !wide_is_scan_constant(expr))
			return false;
	}
	grouping->whole =
		wide_leading_keys(fixed) >= grouping->nkeys && grouping->bucket_kind != WIDE_BUCKET_LOCAL;
	return contain_var_clause((Node *) grouping->exprs);
}
