/*
 * lock.c
 *	  What SQL cannot do to a key that has no row: lock it, and bury it.
 *
 * These go to the writer directly, so they make the checks that SQL would.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/snapmgr.h"

#include "src/cql/bind/mutation.h"
#include "src/types/clock.h"

/* The privilege is that of the SQL which the statement turns into. */
static void
check_may_write(const CqlMutation *mutation)
{
	const CqlTable *table = mutation->scope.table;
	bool deleting = mutation->statement->kind == CQL_DELETE && mutation->changes == NIL;

	if (pg_class_aclcheck(table->relid, GetUserId(), deleting ? ACL_DELETE : ACL_INSERT) !=
			ACLCHECK_OK &&
		(deleting || pg_attribute_aclcheck_all(table->relid, GetUserId(), ACL_INSERT,
											   ACLMASK_ANY) != ACLCHECK_OK))
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FOREIGN_TABLE, table->name);
	PreventCommandIfReadOnly(deleting ? "DELETE" : "INSERT");
	PreventCommandIfParallelMode(deleting ? "DELETE" : "INSERT");
	wide_check_clock_for_write();
}

static WideKey
encode_key(Relation rel, const CqlTable *table, const CqlValue **key, int nbound)
{
	Datum *datums = palloc0(sizeof(Datum) * table->wide->natts);
	StringInfo buffer = makeStringInfo();

	for (int i = 0; i < nbound; i++)
	{
		const CqlColumn *column = &table->columns[i];

		datums[nbound < table->nkeys ? i : column->attnum - 1] =
			cql_to_datum(column->type, column->sql_type, key[i]);
	}
	if (nbound == table->nkeys)
		return wide_row_key(rel, table->wide, datums, palloc0(sizeof(bool) * table->wide->natts),
							buffer);

	wide_key_partition(buffer, table->wide->keys, table->npartition, datums);
	if (buffer->len > LSM_MAX_KEY_SIZE)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("key of table \"%s\" is too long", table->name));
	return (WideKey){{(const uint8 *) buffer->data, buffer->len}, buffer->len};
}

static void
write_directly(const CqlMutation *mutation, const CqlValue **values, int nbound, bool bury)
{
	check_may_write(mutation);

	const CqlTable *table = mutation->scope.table;
	Relation rel = table_open(table->relid, RowExclusiveLock);
	WideKey key = encode_key(rel, table, values, nbound);

	CommandCounterIncrement();
	PushActiveSnapshot(GetTransactionSnapshot());

	WideWriter *writer = wide_writer_begin(rel, GetActiveSnapshot(), GetCurrentCommandId(true),
										   &mutation->options, NULL);
	const LsmRecord *record = wide_writer_lock(writer, key);

	/* A row that is there was kept by a trigger or by its write time, and is not ours to remove. */
	if (bury && !wide_record_is_live(record, wide_now()))
		wide_writer_delete(writer, key);
	wide_writer_end(writer);
	PopActiveSnapshot();
	table_close(rel, NoLock);
}

void
cql_lock_key(const CqlMutation *mutation, const CqlValue **key, int nbound)
{
	write_directly(mutation, key, nbound, false);
}

void
cql_bury_key(const CqlMutation *mutation, const CqlValue **key, int nbound)
{
	write_directly(mutation, key, nbound, true);
}
