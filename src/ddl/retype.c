/*
 * retype.c
 *	  ALTER COLUMN ... TYPE on a wide table.
 *
 * A store holds values of one type in each column, which its label names.  So the
 * rows are written into a new store, and the old one is dropped.  A rollback then
 * brings it back untouched, and a snapshot that does not see the new one is refused.
 * Cells keep their write times and expiries.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "executor/spi.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "parser/parse_expr.h"
#include "parser/parse_relation.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "src/catalog/fingerprint.h"
#include "src/catalog/missing.h"
#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/ddl/create.h"
#include "src/ddl/feeds.h"
#include "src/ddl/grants.h"
#include "src/ddl/rename.h"
#include "src/ddl/retype.h"
#include "src/host/progress.h"
#include "src/row/cells.h"
#include "src/row/stored.h"
#include "src/row/writer.h"
#include "src/types/clock.h"
#include "src/types/compound.h"
#include "src/view/keyed/definition.h"

#define FIRST_ATTNUM FirstLowInvalidHeapAttributeNumber

typedef struct Conversion
{
	AttrNumber attnum;
	ExprState *value;
} Conversion;

typedef struct Pass
{
	Relation rel;
	const WideTable *old;
	const WideTable *new;
	List *conversions;
	ExprContext *econtext;
	WideWriter *writer;
	MemoryContext partition_context;
	const LsmRecord *statics; /* of the partition in hand, as they were; perhaps with no cell */
} Pass;

/* ---- Before the statement ---- */

static Node *
parse_using(Relation rel, Node *raw)
{
	ParseState *state = make_parsestate(NULL);

	addNSItemToQuery(state,
					 addRangeTableEntryForRelation(state, rel, AccessShareLock, NULL, false, true),
					 false, true, true);
	return transformExpr(state, copyObject(raw), EXPR_KIND_ALTER_COL_TRANSFORM);
}

static bool
reads_any(Oid view, const Bitmapset *attnums)
{
	Query *query = wide_source_query(wide_view_source(view));
	Bitmapset *read = NULL;

	wide_renumber_base(query);
	pull_varattnos((Node *) query->targetList, 1, &read);
	pull_varattnos(query->jointree->quals, 1, &read);
	return bms_overlap(read, attnums);
}

/* Runs a query on a relation and a text, which may be NULL.  Gives its one value. */
static char *
run_query(const char *query, Oid relid, const char *text)
{
	MemoryContext caller = CurrentMemoryContext;
	Oid types[] = {REGCLASSOID, TEXTOID};
	Datum values[] = {ObjectIdGetDatum(relid), CStringGetTextDatum(text != NULL ? text : "")};

	SPI_connect();
	if (SPI_execute_with_args(query, 2, types, values, NULL, false, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not run \"%s\"", query);

	char *result =
		MemoryContextStrdup(caller, SPI_getvalue(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1));

	SPI_finish();
	return result;
}

void
wide_retype_begin(Relation rel, WideBefore *before, const AlterTableStmt *statement)
{
	Bitmapset *changed = NULL;

	foreach_node(AlterTableCmd, command, statement->cmds)
	{
		if (command->subtype != AT_AlterColumnType)
			continue;

		AttrNumber attnum = get_attnum(RelationGetRelid(rel), command->name);
		Node *raw = castNode(ColumnDef, command->def)->raw_default;

		if (attnum <= 0)
			continue;
		before->using[attnum - 1] = raw != NULL ? parse_using(rel, raw) : NULL;
		changed = bms_add_member(changed, attnum - FIRST_ATTNUM);
	}

	/* Every view has the rows' deadlines, whether or not it reads their column. */
	bool all = bms_is_member(before->table->ttl_column - FIRST_ATTNUM, changed) &&
			   before->using[before->table->ttl_column - 1] != NULL;

	foreach_ptr(const WideView, view, changed != NULL ? wide_views(rel) : NIL)
		if (all || reads_any(view->relid, changed))
			before->view_plans =
				lappend(before->view_plans,
						run_query("SELECT wide._set_view_aside($1)", view->relid, NULL));
}

void
wide_hide_using(AlterTableStmt *statement)
{
	foreach_node(AlterTableCmd, command, statement->cmds)
		if (command->subtype == AT_AlterColumnType)
			castNode(ColumnDef, command->def)->raw_default = NULL;
}

/* ---- What each column needs ---- */

static Node *
cast_to_column(Node *value, Form_pg_attribute new, bool has_using)
{
	Node *cast = coerce_to_target_type(NULL, value, exprType(value), new->atttypid, new->atttypmod,
									   COERCION_ASSIGNMENT, COERCE_IMPLICIT_CAST, -1);
	const char *name = NameStr(new->attname);
	const char *type = format_type_with_typemod(new->atttypid, new->atttypmod);

	if (cast == NULL && has_using)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("result of USING clause for column \"%s\" cannot be cast automatically to "
					   "type %s",
					   name, type),
				errhint("You might need to add an explicit cast."));
	if (cast == NULL)
		ereport(
			ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("column \"%s\" cannot be cast automatically to type %s", name, type),
			errhint("You might need to specify \"USING %s::%s\".", quote_identifier(name), type));
	assign_expr_collations(make_parsestate(NULL), cast);
	return cast;
}

/* The planner does away with a length that only grows, and a domain with no constraint. */
static bool
leaves_alone(Node *value, Form_pg_attribute old, Form_pg_attribute new)
{
	value = (Node *) expression_planner((Expr *) value);
	while (IsA(value, RelabelType))
		value = (Node *) ((RelabelType *) value)->arg;
	return IsA(value, Var) && ((Var *) value)->varattno == old->attnum &&
		   wide_stored_type(old->atttypid) == wide_stored_type(new->atttypid);
}

static void
check_static_value(const WideTable *table, Node *value, const char *name)
{
	Bitmapset *read = NULL;

	pull_varattnos(value, 1, &read);
	for (int i = 0; i < table->natts; i++)
		if (table->columns[i].is_static ||
			(table->columns[i].key_index >= 0 && table->columns[i].key_index < table->npartition))
			read = bms_del_member(read, i + 1 - FIRST_ATTNUM);
	if (!bms_is_empty(read))
		ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
				errmsg("USING clause for static column \"%s\" may read only static columns and "
					   "the partition key",
					   name));
}

/* A column's new value in terms of the old row, or NULL if it is stored as it must be. */
static Node *
new_value(Relation rel, const WideBefore *before, int index)
{
	Form_pg_attribute old = TupleDescAttr(before->descriptor, index);
	Form_pg_attribute new = TupleDescAttr(RelationGetDescr(rel), index);
	Node *using = before->using[index];
	bool is_key = before->table->columns[index].key_index >= 0;

	if (new->attisdropped || new->attgenerated == ATTRIBUTE_GENERATED_VIRTUAL ||
		(using == NULL && old->atttypid == new->atttypid && old->atttypmod == new->atttypmod))
		return NULL;
	if (using != NULL && new->attgenerated)
		ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_DEFINITION),
				errmsg("cannot specify USING when altering type of generated column"));

	bool same_field = !is_key || wide_key_type(old->atttypid) == wide_key_type(new->atttypid);
	Node *column =
		(Node *) makeVar(1, old->attnum, old->atttypid, old->atttypmod, old->attcollation, 0);
	Node *value = same_field ? cast_to_column(using ? using : column, new, using != NULL) : NULL;

	if (same_field && leaves_alone(value, old, new))
		return NULL;
	if (is_key)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot change type of key column \"%s\" of wide table \"%s\"",
					   NameStr(new->attname), RelationGetRelationName(rel)),
				errdetail("Rows are stored by the bytes of their keys."),
				errhint("Make the table ordinary with wide.revert(), change the type, and call "
						"wide.convert()."));
	if (before->table->columns[index].is_static)
		check_static_value(before->table, value, NameStr(new->attname));
	return value;
}

/* ---- Writing the rows anew ---- */

/* Nothing says which element of the new value stems from which of the old. */
static void
check_elements(const Pass *pass, const LsmCell *cell)
{
	const WideCellType *type = &pass->old->columns[cell->column - 1].type;

	if (wide_cell_is_stamped(cell, type) &&
		wide_cell_next_expiry(cell, type, wide_now()) < cell->expiry)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot change type of column \"%s\" of wide table \"%s\"",
					   get_attname(pass->old->relid, (AttrNumber) cell->column, false),
					   RelationGetRelationName(pass->rel)),
				errdetail("The elements of one of its values expire at different times."),
				errhint("Write such values whole first."));
}

/* A value that takes the place of a null lasts as long as its record, and so prolongs nothing. */
static void
convert_cell(const Pass *pass, const Conversion *conversion, LsmRecord *record, int64 lifetime)
{
	const LsmCell *old = wide_record_cell(record, conversion->attnum);
	LsmCell cell = {.column = conversion->attnum, .time = record->time, .expiry = lifetime};
	bool isnull;
	Datum value = ExecEvalExpr(conversion->value, pass->econtext, &isnull);

	if (old == NULL && isnull)
		return;
	if (old != NULL)
	{
		check_elements(pass, old);
		cell.time = old->time;
		cell.dated = old->dated;
		if (old->kind != LSM_CELL_NULL || isnull)
			cell.expiry = old->expiry;
	}
	cell.kind = LSM_CELL_NULL;
	if (!isnull)
		wide_cell_set(&cell, &pass->new->columns[conversion->attnum - 1].type, value);
	wide_set_cell(record, cell);
	wide_set_cell(record, (LsmCell){.column = WIDE_CELL_HISTORY + conversion->attnum});
}

static void
convert_record(const Pass *pass, const LsmRecord *old)
{
	bool is_statics = wide_is_statics(pass->old, wide_record_key(old));
	LsmRecord *record = wide_stored_copy(pass->new, old);
	int64 lifetime = wide_stored_lifetime(pass->old, old);

	wide_record_to_slot(pass->old, old, is_statics ? NULL : pass->statics,
						pass->econtext->ecxt_scantuple);
	foreach_ptr(const Conversion, conversion, pass->conversions)
		if (pass->old->columns[conversion->attnum - 1].is_static == is_statics)
			convert_cell(pass, conversion, record, lifetime);
	if (is_statics && record->ncells == 0)
		return;
	wide_stored_finish(pass->rel, pass->new, record, lifetime);
	wide_writer_put(pass->writer, record);
}

/* A partition with no record of statics may need one, if USING makes something of a NULL. */
static void
enter_partition(Pass *pass, const LsmRecord *first)
{
	WideKey key = wide_bare_key(wide_record_key(first));
	LsmRecord none = {.key = key.bytes,
					  .partition_len = key.partition_len,
					  .kind = LSM_PUT,
					  .time = first->time,
					  .expiry = LSM_NEVER};
	bool is_statics = wide_is_statics(pass->old, wide_record_key(first));

	if (pass->statics != NULL && pass->statics->key.len == key.bytes.len &&
		memcmp(pass->statics->key.data, key.bytes.data, key.bytes.len) == 0)
		return;
	MemoryContextReset(pass->partition_context);
	pass->statics =
		lsm_record_copy(wide_arena(pass->partition_context), is_statics ? first : &none);
	if (!is_statics)
		convert_record(pass, pass->statics);
}

static void
convert_records(Pass *pass, WideStored *stored, uint64 total)
{
	const LsmRecord *record;
	uint64 count = 0;

	while ((record = wide_stored_next(stored)) != NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(pass->econtext->ecxt_per_tuple_memory);

		if (pass->old->has_statics)
			enter_partition(pass, record);
		convert_record(pass, record);
		MemoryContextSwitchTo(caller);
		ResetExprContext(pass->econtext);
		wide_progress_update(++count, total);
	}
}

/* At any isolation level, it reads all that has committed. */
static void
rewrite(Pass *pass)
{
	Oid relid = RelationGetRelid(pass->rel);
	WideStore *store = wide_store_open_unchecked(pass->rel, AccessExclusiveLock);

	wide_drain();
	for (AttrNumber attnum = 1; attnum <= pass->old->natts; attnum++)
		wide_set_column_option(relid, attnum, "missing", NULL);
	wide_replace_store(pass->rel, store->rel);
	wide_feeds_follow_store(relid, pass->old->store_relid);

	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());

	pass->new = wide_table(pass->rel);
	pass->writer = wide_writer_begin(pass->rel, snapshot, GetCurrentCommandId(true), NULL, NULL);
	wide_progress_begin(relid, "change type", "rows");
	convert_records(pass, wide_stored_begin(store, pass->old, snapshot), wide_store_records(store));
	wide_writer_end(pass->writer);
	wide_progress_end();
	UnregisterSnapshot(snapshot);
	wide_store_close(store);
	CommandCounterIncrement();
	performDeletion(&(ObjectAddress){RelationRelationId, pass->old->store_relid, 0}, DROP_RESTRICT,
					PERFORM_DELETION_INTERNAL);
	CommandCounterIncrement();
	wide_follow_name(relid);
	wide_follow_grants(relid);
}

/* A type that was changed with the triggers off has left the rows as they were, and may be undone.
 */
static bool
undoes_mismatch(Relation rel, const WideBefore *before)
{
	WideStore *store = wide_store_open_unchecked(rel, AccessExclusiveLock);
	LsmSlice label;

	wide_store_check(store, lsm_get_label(store->db, wide_arena(CurrentMemoryContext), &label));
	wide_store_close(store);
	if (label.len == 0 || wide_fingerprint_fits(before->descriptor, label))
		return false;
	wide_table_check_fingerprint(rel, label);
	return true;
}

bool
wide_retype_rows(Relation rel, const WideBefore *before)
{
	if (OidIsValid(before->table->store_relid) && undoes_mismatch(rel, before))
		return false;

	EState *estate = CreateExecutorState();
	MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);
	Pass pass = {.rel = rel, .old = before->table, .econtext = GetPerTupleExprContext(estate)};

	for (int i = 0; i < before->table->natts; i++)
	{
		Expr *value = (Expr *) new_value(rel, before, i);
		Conversion *conversion = palloc(sizeof(Conversion));

		*conversion = (Conversion){(AttrNumber) (i + 1), ExecPrepareExpr(value, estate)};
		if (value != NULL)
			pass.conversions = lappend(pass.conversions, conversion);
	}

	bool needed = pass.conversions != NIL && OidIsValid(before->table->store_relid);

	if (needed)
	{
		pass.econtext->ecxt_scantuple =
			MakeSingleTupleTableSlot(before->descriptor, &TTSOpsVirtual);
		pass.econtext->ecxt_scantuple->tts_tableOid = RelationGetRelid(rel);
		pass.partition_context =
			AllocSetContextCreate(CurrentMemoryContext, "wide statics", ALLOCSET_SMALL_SIZES);
		rewrite(&pass);
	}
	MemoryContextSwitchTo(caller);
	FreeExecutorState(estate);
	return needed;
}

void
wide_retype_end(const WideBefore *before)
{
	foreach_ptr(const char, plan, before->view_plans)
		run_query("SELECT wide._bring_view_back($1, $2::wide._view_plan)", before->table->relid,
				  plan);
}
