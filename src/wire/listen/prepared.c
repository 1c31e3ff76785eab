/*
 * prepared.c
 *	  The statements that clients have prepared, which all connections share.
 */
#include "postgres.h"

#include "utils/hsearch.h"

#include "src/wire/listen/prepared.h"

static HTAB *statements = NULL;
static dlist_head latest_first = DLIST_STATIC_INIT(latest_first);
static Size total_size = 0;

static void
reshape(WirePrepared *prepared)
{
	bms_free(prepared->informed);
	prepared->informed = NULL;
	prepared->reshaped = true;
}

static void
forget(WirePrepared *prepared)
{
	total_size -= wire_statement_size(prepared->statement);
	pfree(prepared->statement);
	bms_free(prepared->informed);
	dlist_delete(&prepared->by_use);
	hash_search(statements, &prepared->id, HASH_REMOVE, NULL);
}

static WireStatement *
new_statement(const WireReply *reply, WireBytes text)
{
	WireStatement head = {reply->id, reply->shape, reply->keyspace, text.length};
	WireStatement *statement = palloc0(wire_statement_size(&head));

	*statement = head;
	memcpy(statement->text, text.data, text.length);
	total_size += wire_statement_size(statement);
	return statement;
}

void
wire_remember_prepared(const WireReply *reply, WireBytes text, int slot)
{
	bool found;

	if (statements == NULL)
	{
		HASHCTL control = {.keysize = sizeof(WireId), .entrysize = sizeof(WirePrepared)};

		statements = hash_create("CQL statements", 256, &control, HASH_ELEM | HASH_BLOBS);
	}

	WirePrepared *prepared = hash_search(statements, &reply->id, HASH_ENTER, &found);

	if (found)
		dlist_delete(&prepared->by_use);
	else
		*prepared = (WirePrepared){
			.id = reply->id, .statement = new_statement(reply, text), .is_read = reply->is_read};
	dlist_push_head(&latest_first, &prepared->by_use);

	if (prepared->statement->shape != reply->shape)
		reshape(prepared);
	prepared->statement->shape = reply->shape;
	if (prepared->reshaped)
		prepared->informed = bms_add_member(prepared->informed, slot);

	while (hash_get_num_entries(statements) > WIRE_MAX_PREPARED ||
		   total_size > WIRE_MAX_PREPARED_SIZE)
		forget(dlist_tail_element(WirePrepared, by_use, &latest_first));
}

WirePrepared *
wire_find_prepared(WireBytes id, int slot)
{
	WirePrepared *prepared = statements != NULL && id.length == WIRE_ID_SIZE
								 ? hash_search(statements, id.data, HASH_FIND, NULL)
								 : NULL;

	if (prepared == NULL || (prepared->reshaped && !bms_is_member(slot, prepared->informed)))
		return NULL;
	dlist_move_head(&latest_first, &prepared->by_use);
	return prepared;
}

void
wire_note_stale(const WireId *id, uint32 shape)
{
	WirePrepared *prepared = hash_search(statements, id, HASH_FIND, NULL);

	if (prepared != NULL && prepared->statement->shape == shape)
		reshape(prepared);
}

void
wire_forget_slot(int slot)
{
	dlist_iter iterator;

	dlist_foreach(iterator, &latest_first)
	{
		WirePrepared *prepared = dlist_container(WirePrepared, by_use, iterator.cur);

		if (prepared->informed != NULL)
			prepared->informed = bms_del_member(prepared->informed, slot);
	}
}
