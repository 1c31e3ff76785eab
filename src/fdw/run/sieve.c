/*
 * sieve.c
 *	  Applying a scan's filters to slabs, before any tuple is made.
 *
 * Every comparison becomes "within an interval" or "outside it".  PostgreSQL puts NaN
 * above all other floats, and no interval holds one, so x > 5 is "outside -inf to 5".
 */
#include "postgres.h"

#include <math.h>

#include "access/stratnum.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/fdw/plan/vector_test.h"
#include "src/fdw/run/sieve.h"

/* A test, ready to run. */
typedef struct Mesh
{
	const WideTest *test;
	List *children;
	ExprState *expr; /* of the value */
	WideCellType type;

	LsmCell value;
	LsmInterval interval;
	bool outside;
} Mesh;

static Mesh *
make_mesh(WideSieve *sieve, const WideTest *test, PlanState *node)
{
	Mesh *mesh = palloc0(sizeof(Mesh));

	mesh->test = test;
	foreach_ptr(WideTest, child, test->children)
		mesh->children = lappend(mesh->children, make_mesh(sieve, child, node));
	if (test->children == NIL)
		wide_slab_use(&sieve->slab, test->operand.attnum);
	if (test->value != NULL)
	{
		FormData_pg_attribute like = {.atttypid = exprType((Node *) test->value)};

		get_typlenbyval(like.atttypid, &like.attlen, &like.attbyval);
		mesh->type = wide_cell_type(&like);

		/* With no parent it is never compiled by the JIT, which one call would not repay. */
		mesh->expr = ExecInitExprWithParams(test->value, node->state->es_param_list_info);
	}
	return mesh;
}

WideSieve *
wide_sieve_create(ScanState *node)
{
	MemoryContext caller = MemoryContextSwitchTo(node->ps.state->es_query_cxt);
	WideSieve *sieve = palloc0(sizeof(WideSieve));
	List *filters = node->ps.plan->qual;

	sieve->slab.table = wide_table(node->ss_currentRelation);
	sieve->slab.context = CurrentMemoryContext;
	foreach_ptr(Expr, filter, filters)
	{
		const WideTest *test = wide_vector_test(sieve->slab.table, filter);

		if (test != NULL)
			sieve->meshes = lappend(sieve->meshes, make_mesh(sieve, test, &node->ps));
	}
	sieve->complete = list_length(sieve->meshes) == list_length(filters);
	if (sieve->meshes != NIL)
	{
		sieve->econtext = CreateExprContext(node->ps.state);
		sieve->demands = palloc(list_length(sieve->meshes) * sizeof(LsmDemand));
	}
	MemoryContextSwitchTo(caller);
	return sieve;
}

/* ---- Setting the values ---- */

static LsmInterval
integers_for(int strategy, int64 value)
{
	switch (strategy)
	{
		case BTEqualStrategyNumber:
			return (LsmInterval){{value}, {value}};
		case BTLessStrategyNumber:
		case BTGreaterEqualStrategyNumber:
			if (value == PG_INT64_MIN)
				return (LsmInterval){{PG_INT64_MAX}, {PG_INT64_MIN}};
			return (LsmInterval){{PG_INT64_MIN}, {value - 1}};
		default:
			return (LsmInterval){{PG_INT64_MIN}, {value}};
	}
}

static LsmInterval
reals_for(int strategy, double value)
{
	const LsmInterval none = {{.real = INFINITY}, {.real = -INFINITY}};

	switch (strategy)
	{
		case BTEqualStrategyNumber:
			return (LsmInterval){{.real = value}, {.real = value}};
		case BTLessStrategyNumber:
		case BTGreaterEqualStrategyNumber:
			if (value == -INFINITY)
				return none;
			return (LsmInterval){{.real = -INFINITY}, {.real = nextafter(value, -INFINITY)}};
		default:
			return (LsmInterval){{.real = -INFINITY}, {.real = value}};
	}
}

/* The intervals are those of =, < and <=.  The two that are left are their opposites. */
static void
set_interval(Mesh *mesh)
{
	int strategy = mesh->test->strategy;
	LsmNumber value = {mesh->value.word};

	mesh->outside = strategy > BTEqualStrategyNumber;
	if (mesh->value.kind == LSM_CELL_INT)
		mesh->interval = integers_for(strategy, value.integer);
	else if (!isnan(value.real))
		mesh->interval = reals_for(strategy, value.real);
	else if (strategy == BTLessEqualStrategyNumber || strategy == BTGreaterStrategyNumber)
	{
		/* Nothing is above NaN. */
		mesh->interval = reals_for(BTLessStrategyNumber, -INFINITY);
		mesh->outside = strategy == BTLessEqualStrategyNumber;
	}
	else
	{
		/* All else is below it. */
		mesh->interval = reals_for(BTLessEqualStrategyNumber, INFINITY);
		mesh->outside = strategy != BTLessStrategyNumber;
	}
	mesh->outside ^= mesh->test->negated;
}

static void
set_mesh(Mesh *mesh, ExprContext *econtext)
{
	foreach_ptr(Mesh, child, mesh->children)
		set_mesh(child, econtext);
	if (mesh->expr == NULL)
		return;

	bool isnull;
	Datum value = ExecEvalExpr(mesh->expr, econtext, &isnull);

	mesh->value.kind = LSM_CELL_NULL;
	if (isnull)
		return;
	wide_cell_set(&mesh->value, &mesh->type, value);
	if (mesh->test->kind == WIDE_TEST_COMPARE)
		set_interval(mesh);
}

void
wide_sieve_set(WideSieve *sieve, WideReader *reader)
{
	int ndemands = 0;

	if (sieve->meshes == NIL)
		return;
	ResetExprContext(sieve->econtext);

	MemoryContext caller = MemoryContextSwitchTo(sieve->econtext->ecxt_per_tuple_memory);

	foreach_ptr(Mesh, mesh, sieve->meshes)
	{
		LsmOperand stored;

		set_mesh(mesh, sieve->econtext);
		if (mesh->test->kind == WIDE_TEST_COMPARE && mesh->value.kind != LSM_CELL_NULL &&
			wide_stored_operand(sieve->slab.table, mesh->test->operand, &stored))
			sieve->demands[ndemands++] = (LsmDemand){stored, mesh->interval, mesh->outside};
	}
	MemoryContextSwitchTo(caller);
	wide_reader_demand(reader, sieve->demands, ndemands);
}

/* ---- Sifting ---- */

static inline bool
is_empty(const LsmMask *rows)
{
	return lsm_mask_find(rows, 0, true) == LSM_SLAB_ROWS;
}

static void
sift_values(const Mesh *mesh, WideSlab *slab, LsmMask *rows)
{
	const WideTest *test = mesh->test;
	LsmMask found;

	lsm_mask_keep(rows, wide_slab_valued(slab, test->operand.attnum),
				  test->kind != WIDE_TEST_NULL || test->negated);
	if (test->kind == WIDE_TEST_NULL)
		return;

	if (mesh->value.kind == LSM_CELL_NULL)
		*rows = (LsmMask){0};
	else if (test->kind == WIDE_TEST_MATCH)
	{
		found = *rows;
		wide_slab_match(slab, test->operand.attnum, &mesh->value, &found);
		lsm_mask_keep(rows, &found, !test->negated);
	}
	else
	{
		lsm_numbers_within(wide_slab_numbers(slab, test->operand), slab->rows.count,
						   mesh->value.kind == LSM_CELL_FLOAT, mesh->interval, &found);
		lsm_mask_keep(rows, &found, !mesh->outside);
	}
}

static void sift(List *meshes, WideSlab *slab, LsmMask *rows);

static void
sift_one(const Mesh *mesh, WideSlab *slab, LsmMask *rows)
{
	if (mesh->test->kind == WIDE_TEST_ALL)
		sift(mesh->children, slab, rows);
	else if (mesh->test->kind == WIDE_TEST_ANY)
	{
		LsmMask passed = {0};

		foreach_ptr(Mesh, child, mesh->children)
		{
			LsmMask tried = *rows;

			sift_one(child, slab, &tried);
			lsm_mask_add(&passed, &tried);
		}
		*rows = passed;
	}
	else
		sift_values(mesh, slab, rows);
}

/* Keeps the rows that pass all of some meshes. */
static void
sift(List *meshes, WideSlab *slab, LsmMask *rows)
{
	foreach_ptr(Mesh, mesh, meshes)
	{
		if (!is_empty(rows))
			sift_one(mesh, slab, rows);
	}
}

bool
wide_sieve_take(WideSieve *sieve, WideReader *reader, const TupleTableSlot *row)
{
	if (!wide_slab_take(&sieve->slab, reader, row))
		return false;
	sieve->passed = lsm_mask_of_first(sieve->slab.rows.count);
	sift(sieve->meshes, &sieve->slab, &sieve->passed);
	return true;
}
