/*
 * prepared.h
 *	  The statements that clients have prepared, which all connections share.
 */
#ifndef WIDE_WIRE_LISTEN_PREPARED_H
#define WIDE_WIRE_LISTEN_PREPARED_H

#include "lib/ilist.h"
#include "nodes/bitmapset.h"

#include "src/wire/protocol/job.h"

typedef struct WirePrepared
{
	WireId id;
	WireStatement *statement;
	bool is_read;

	/*
	 * Once its markers or columns have changed, only the connections in these slots
	 * know.  Even they may have kept the old columns, and are sent the new each time.
	 */
	bool reshaped;
	Bitmapset *informed;

	uint64 last_job; /* that it was attached to */
	dlist_node by_use;
} WirePrepared;

/* Notes what a worker has told a connection.  May forget the statements longest unused. */
extern void wire_remember_prepared(const WireReply *reply, WireBytes text, int slot);

/* NULL if that connection must prepare it. */
extern WirePrepared *wire_find_prepared(WireBytes id, int slot);

/* A worker has found that a statement no longer has this shape. */
extern void wire_note_stale(const WireId *id, uint32 shape);

extern void wire_forget_slot(int slot);

#endif /* WIDE_WIRE_LISTEN_PREPARED_H */
