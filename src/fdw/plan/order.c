/*
 * order.c
 *	  How much of a query's ORDER BY a scan can give without a sort.
 *
 * Keys are never null, so NULLS FIRST and NULLS LAST make no difference.
 */
#include "postgres.h"

#include "optimizer/paths.h"

#include "src/compat.h"
#include "src/fdw/plan/order.h"
#include "src/range/bound.h"

/* A walk along the query's pathkeys, beside the key's columns. */
typedef struct Walk
{
	const WideKeyExprs *key;
	const Bitmapset *single;
	int matched;
	WideOrder *order;
} Walk;

typedef enum Direction
{
	EITHER,
	FORWARD,
	BACKWARD
} Direction;

static PathKey *
next_pathkey(const Walk *walk)
{
	List *pathkeys = walk->key->root->query_pathkeys;

	return walk->matched < list_length(pathkeys) ? list_nth(pathkeys, walk->matched) : NULL;
}

static bool
sorts_as(const PathKey *pathkey, const WideKeyColumn *column)
{
	return !pathkey->pk_eclass->ec_has_volatile &&
		   pathkey->pk_opfamily == wide_key_family(column) &&
		   wide_sorts_by_field(column, pathkey->pk_eclass->ec_collation);
}

static void
match_column(Walk *walk, int index)
{
	if (walk->order->end == 0)
		walk->order->first = index;
	walk->order->end = index + 1;
	walk->matched++;
}

/*
 * Follows the columns from first up to end, all in one direction, which it
 * settles if that is open.  Returns whether it got through them all.
 */
static bool
follow_columns(Walk *walk, int first, int end, Direction *direction)
{
	for (int i = first; i < end; i++)
	{
		const WideKeyColumn *column = &walk->key->columns[i];
		PathKey *pathkey = next_pathkey(walk);
		bool matches = pathkey != NULL && sorts_as(pathkey, column) &&
					   find_ec_member_matching_expr(pathkey->pk_eclass, walk->key->exprs[i],
													walk->key->rel->relids) != NULL;

		if (bms_is_member(i, walk->single))
		{
			if (matches)
				match_column(walk, i);
			continue;
		}
		if (!matches)
			return false;

		Direction wanted =
			pathkey_is_descending(pathkey) == column->descending ? FORWARD : BACKWARD;

		if (*direction != EITHER && *direction != wanted)
			return false;
		*direction = wanted;
		match_column(walk, i);
	}
	return true;
}

static bool
follow_token(Walk *walk)
{
	PathKey *pathkey = next_pathkey(walk);
	WideKeyColumn token = wide_token_column();

	if (pathkey_is_descending(pathkey) || !sorts_as(pathkey, &token))
		return false;
	foreach_node(EquivalenceMember, member, pathkey->pk_eclass->ec_members)
	{
		if (wide_is_token(walk->key, member->em_expr))
		{
			walk->matched++;
			return true;
		}
	}
	return false;
}

List *
wide_useful_order(const WideAccess *access, WideOrder *order)
{
	const WideKeyExprs *key = &access->source->key;
	Walk walk = {key, access->keyed ? access->condition->single : NULL, 0, order};
	Direction across = EITHER;
	Direction within = EITHER;

	*order = (WideOrder){0};
	if (key->root->query_pathkeys == NIL)
		return NIL;

	if (!access->keyed)
	{
		across = FORWARD;
		if (follow_token(&walk))
			follow_columns(&walk, 0, key->nkeys, &across);
	}
	else
	{
		bool in_turn = follow_columns(&walk, 0, key->npartition, &across);

		if (in_turn || across == EITHER)
			follow_columns(&walk, key->npartition, key->nkeys, &within);
		if (!in_turn && across == EITHER)
			order->partitions = WIDE_MERGED;
		else
			order->partitions = across == BACKWARD ? WIDE_BY_VALUE_DESC : WIDE_BY_VALUE;
	}

	if (walk.matched == 0)
	{
		*order = (WideOrder){0};
		return NIL;
	}
	order->promised = true;
	order->reverse = within == BACKWARD;
	return list_truncate(list_copy(key->root->query_pathkeys), walk.matched);
}

bool
wide_order_within(const WideAccess *access, int npathkeys, int nkeys, bool *reverse)
{
	const WideKeyExprs *key = &access->source->key;
	WideOrder order = {0};
	Walk walk = {key, access->keyed ? access->condition->single : NULL, npathkeys, &order};
	Direction direction = EITHER;
	bool settled = follow_columns(&walk, nkeys, key->nkeys, &direction);

	*reverse = direction == BACKWARD;
	return settled || next_pathkey(&walk) == NULL;
}
