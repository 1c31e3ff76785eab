/*
 * schema.c
 *	  Telling clients how the schema has changed.
 *
 * The client that made a change learns of it from its statement.  The others
 * learn from surveys, which see SQL's changes too, and which the listener compares.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/catalog.h"
#include "catalog/pg_class.h"
#include "catalog/pg_namespace.h"
#include "commands/comment.h"
#include "commands/extension.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/wire/execute/request.h"
#include "src/wire/protocol/response.h"

typedef struct Effect
{
	WireChange change;
	WireTarget target;
	CqlName name;
} Effect;

static uint64 invalidations = 0;
static uint64 surveyed = 0; /* so many of them had come before the last survey */

/* An index is a part of its table.  The name is NULL if there is nothing to tell. */
static Effect
effect_of(const CqlStatement *statement, const char *keyspace)
{
	CqlName name = statement->name;
	const CqlTable *table = NULL;

	if (name.keyspace == NULL)
		name.keyspace = statement->definition.base.keyspace;
	if (name.keyspace == NULL)
		name.keyspace = keyspace;

	switch (statement->kind)
	{
		case CQL_TRUNCATE:
			return (Effect){0};
		case CQL_CREATE_KEYSPACE:
			return (Effect){WIRE_CREATED, WIRE_KEYSPACE, {name.name, ""}};
		case CQL_ALTER_KEYSPACE:
			return (Effect){WIRE_UPDATED, WIRE_KEYSPACE, {name.name, ""}};
		case CQL_DROP_KEYSPACE:
			return (Effect){WIRE_DROPPED, WIRE_KEYSPACE, {name.name, ""}};
		case CQL_CREATE_TYPE:
			return (Effect){WIRE_CREATED, WIRE_TYPE, name};
		case CQL_ADD_FIELD:
		case CQL_RENAME_FIELDS:
			return (Effect){WIRE_UPDATED, WIRE_TYPE, name};
		case CQL_DROP_TYPE:
			return (Effect){WIRE_DROPPED, WIRE_TYPE, name};
		case CQL_CREATE_TABLE:
		case CQL_CREATE_VIEW:
			return (Effect){WIRE_CREATED, WIRE_TABLE, name};
		case CQL_DROP_TABLE:
		case CQL_DROP_VIEW:
			return (Effect){WIRE_DROPPED, WIRE_TABLE, name};
		case CQL_CREATE_INDEX:
			name.name = statement->definition.base.name;
			return (Effect){WIRE_UPDATED, WIRE_TABLE, name};
		case CQL_DROP_INDEX:
			name.name = cql_find_index(name, true, &table) ? pstrdup(table->name) : NULL;
			return (Effect){WIRE_UPDATED, WIRE_TABLE, name};
		default:
			return (Effect){WIRE_UPDATED, WIRE_TABLE, name};
	}
}

/* The request has its transaction to itself, so that has an id only if something was changed. */
void
wire_define(WireRequest *request, const CqlPlan *plan, CqlCall *call)
{
	Effect effect = effect_of(plan->statement, plan->names.keyspace);

	if (effect.change == WIRE_CREATED && effect.target != WIRE_TYPE)
		request->creates = effect.name;
	cql_execute(plan, call);
	if (effect.name.name == NULL || !TransactionIdIsValid(GetTopTransactionIdIfAny()))
	{
		pq_sendint32(request->out, WIRE_VOID);
		return;
	}
	request->reply.outcome = WIRE_DEFINED;
	pq_sendint32(request->out, WIRE_SCHEMA_CHANGE);
	wire_put_change(request->out, effect.change, effect.target, effect.name.keyspace,
					effect.name.name);
}

static uint32
mix_row(uint32 version, HeapTuple row)
{
	if (!HeapTupleIsValid(row))
		return version;
	version = hash_combine(version, hash_bytes_uint32(HeapTupleHeaderGetRawXmin(row->t_data)));
	ReleaseSysCache(row);
	return version;
}

static uint32
mix_comment(uint32 version, Oid catalog, Oid oid)
{
	const char *comment = GetComment(oid, catalog, 0);

	return comment ? hash_combine(version, string_hash(comment, strlen(comment) + 1)) : version;
}

static void
add_object(StringInfo out, WireTarget target, Oid schema, const char *name, uint32 version)
{
	const char *keyspace = get_namespace_name(schema);
	WireObject object = {.target = target, .version = version};

	if (keyspace == NULL || IsReservedName(keyspace))
		return;
	namestrcpy(&object.keyspace, keyspace);
	namestrcpy(&object.name, name);
	appendBinaryStringInfo(out, (const char *) &object, sizeof(object));
}

static void
add_keyspace(StringInfo out, HeapTuple row)
{
	Oid schema = ((Form_pg_namespace) GETSTRUCT(row))->oid;

	add_object(out, WIRE_KEYSPACE, schema, "", mix_comment(schema, NamespaceRelationId, schema));
}

static void
add_relation(StringInfo out, HeapTuple row)
{
	Form_pg_class class = (Form_pg_class) GETSTRUCT(row);
	Datum relid = ObjectIdGetDatum(class->oid);
	bool is_type = class->relkind == RELKIND_COMPOSITE_TYPE;

	if (!is_type && (class->relkind != RELKIND_FOREIGN_TABLE || !wide_is_wide(class->oid)))
		return;

	uint32 version = mix_row(class->oid, SearchSysCache1(FOREIGNTABLEREL, relid));

	for (int16 attnum = 1; attnum <= class->relnatts; attnum++)
		version = mix_row(version, SearchSysCache2(ATTNUM, relid, Int16GetDatum(attnum)));
	add_object(out, is_type ? WIRE_TYPE : WIRE_TABLE, class->relnamespace, NameStr(class->relname),
			   mix_comment(version, RelationRelationId, class->oid));
}

static void
add_all(StringInfo out, Oid catalog, void (*add)(StringInfo, HeapTuple))
{
	Relation rel = table_open(catalog, AccessShareLock);
	SysScanDesc scan = systable_beginscan(rel, InvalidOid, false, NULL, 0, NULL);
	HeapTuple row;

	while ((row = systable_getnext(scan)) != NULL)
	{
		CHECK_FOR_INTERRUPTS();
		add(out, row);
	}
	systable_endscan(scan);
	table_close(rel, AccessShareLock);
}

static int
compare_objects(const void *a, const void *b)
{
	return memcmp(a, b, offsetof(WireObject, version));
}

static void
note_invalidation(Datum arg, int cache, uint32 hash)
{
	invalidations++;
}

void
wire_survey(WireRequest *request)
{
	static const int caches[] = {NAMESPACEOID, TYPEOID, ATTNUM, FOREIGNTABLEREL};
	StringInfo out = request->out;

	if (invalidations == 0)
	{
		invalidations++;
		for (size_t i = 0; i < lengthof(caches); i++)
			CacheRegisterSyscacheCallback(caches[i], note_invalidation, (Datum) 0);
	}

	uint64 before = invalidations;

	request->reply.header.opcode = WIRE_EVENT;
	if (before == surveyed && !request->job->thorough)
		return;
	request->reply.outcome = WIRE_SURVEYED;
	if (OidIsValid(get_extension_oid("wide_fdw", true)))
	{
		add_all(out, NamespaceRelationId, add_keyspace);
		add_all(out, RelationRelationId, add_relation);
	}
	qsort(out->data + request->start, (out->len - request->start) / sizeof(WireObject),
		  sizeof(WireObject), compare_objects);
	surveyed = before;
}
