/*
 * ctid_path.c
 *	  Paths for "ctid = value" and "ctid = ANY (value)".  A ctid stands for a whole key.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/restrictinfo.h"
#include "utils/selfuncs.h"

#include "src/compat.h"
#include "src/fdw/plan/ctid_path.h"
#include "src/fdw/plan/guard.h"
#include "src/fdw/plan/path.h"

static Expr *
ctid_of(const RelOptInfo *rel)
{
	return (Expr *) makeVar((int) rel->relid, SelfItemPointerAttributeNumber, TIDOID, -1,
							InvalidOid, 0);
}

/* The tid, or the array of them, to which a clause limits the ctid; or NULL. */
static Expr *
listed_ctids(const WideKeyExprs *key, RestrictInfo *clause)
{
	const ScalarArrayOpExpr *any = (const ScalarArrayOpExpr *) clause->clause;
	const OpExpr *equality = (const OpExpr *) clause->clause;
	Expr *ctid = ctid_of(key->rel);
	Node *value = NULL;

	if (IsA(any, ScalarArrayOpExpr) && any->opno == TIDEqualOperator && any->useOr &&
		equal(linitial(any->args), ctid))
		value = lsecond(any->args);
	else if (IsA(equality, OpExpr) && equality->opno == TIDEqualOperator &&
			 list_member(equality->args, ctid))
		value = list_nth(equality->args, equal(linitial(equality->args), ctid) ? 1 : 0);

	if (value == NULL || bms_overlap(pull_varnos(key->root, value), key->rel->relids) ||
		contain_volatile_functions(value) || !restriction_is_securely_promotable(clause, key->rel))
		return NULL;
	return (Expr *) value;
}

WideAccess *
wide_ctid_access(const WideSource *source, List *clauses)
{
	WideAccess *access = palloc(sizeof(WideAccess));

	*access = (WideAccess){.source = source, .condition = wide_conjunction(), .keyed = true};
	foreach_node(RestrictInfo, clause, clauses)
	{
		if (clause->pseudoconstant)
			continue;
		access->filters = lappend(access->filters, clause);
		if (access->ctids == NULL && (access->ctids = listed_ctids(&source->key, clause)) != NULL)
		{
			access->partition_clauses = list_make1(clause);
			access->ctid_array = IsA(clause->clause, ScalarArrayOpExpr);
		}
	}
	return access->ctids != NULL ? access : NULL;
}

static void
add_ctid_path(const WideSource *source, List *clauses, Relids outer)
{
	PlannerInfo *root = source->key.root;
	RelOptInfo *rel = source->key.rel;
	WideAccess *access = wide_ctid_access(source, clauses);

	if (access == NULL)
		return;

	double rows = access->ctid_array ? estimate_array_length(root, (Node *) access->ctids) : 1;
	Path *path = (Path *) create_foreignscan_path(
		root, rel, NULL, clamp_row_est(Min(rows, rel->rows)), 0, 0, rows * seq_page_cost, NIL,
		outer, NULL, NIL, wide_path_private(access, NIL, (WideOrder){0}));

	if (wide_judge(access) != WIDE_ALLOWED)
		wide_prohibit(root, path);
	add_path(rel, path);
}

void
wide_add_ctid_paths(const WideSource *source)
{
	RelOptInfo *rel = source->key.rel;
	Expr *ctid = ctid_of(rel);
	WideKeyExprs by_ctid = {.root = source->key.root, .rel = rel, .nkeys = 1, .exprs = &ctid};

	add_ctid_path(source, rel->baserestrictinfo, rel->lateral_relids);
	foreach_node(RestrictInfo, clause, wide_join_clauses(&by_ctid))
	{
		Relids outer =
			bms_difference(bms_union(clause->required_relids, rel->lateral_relids), rel->relids);

		if (!bms_is_empty(outer) && listed_ctids(&by_ctid, clause) != NULL)
			add_ctid_path(source, get_baserel_parampathinfo(by_ctid.root, rel, outer)->ppi_clauses,
						  outer);
	}
}
