/*
 * world.h
 *	  A store, its model, and clients that do random things to both.
 */
#ifndef WORLD_H
#define WORLD_H

#include "model.h"
#include "scheduler.h"

#define MAX_SCANS 2
#define MAX_SAVEPOINTS 3

/* A scan that stays open while anything else goes on. */
typedef struct OpenScan
{
	LsmArena *arena; /* NULL if there is none */
	LsmScan *scan;
	View view;
	bool on_replica; /* it holds back no horizon, and a fence ends it */
	LsmScanOptions options;
	uint16_t columns[MODEL_COLUMNS + 1];
	int low; /* the keys that are still to come */
	int high;
	bool passes;	  /* it may leap over a prefix, */
	bool takes_slabs; /* or else take these, and keep all their rows */
} OpenScan;

typedef struct Client
{
	struct World *world;
	FakeProcess process;
	LsmArena *arena; /* of the handle */
	LsmArena *work;	 /* of one action */
	Lsm *db;
	uint32_t cid;
	int nsavepoints;
	LsmXid savepoints[MAX_SAVEPOINTS];
	View view; /* of the action, if has_view */
	bool has_view;
	bool writing;
	OpenScan scans[MAX_SCANS];
	OpenScan *moving; /* a failure spoils this scan */
} Client;

typedef struct World
{
	Model model;
	LsmEnv *env;
	LsmOptions options;
	size_t pool_size;
	int nclients;
	Client clients[MAX_TASKS];
	int most_per_write;
	long writes_begun;
	int labels[2]; /* the length that the label has, and the one it is getting */
} World;

typedef void (*Action)(Client *client);

extern void world_init(World *world, int most_keys, int most_padding);
extern void world_destroy(World *world);

/* A world whose store already has a few runs, loads and logs. */
extern void world_init_small(World *world, int most_keys, int most_padding);

/* Forgets all that is in memory and aborts every transaction, as a restart does. */
extern void world_restart(World *world);

/* Loses some of the writes since the last commit, and restarts. */
extern void world_crash(World *world);

/* With every client idle: checks all rows, and that lsm_verify() is silent. */
extern void world_check(World *world);

/* Ends every transaction and compacts; checks that only the live rows and their pages are left. */
extern void world_check_compacted(World *world);

/*
 * Does an action as the client's process.  If the seam fails, rolls back as the
 * host would, and returns false.
 */
extern bool client_try(Client *client, Action action);
extern void client_end(Client *client, bool commit);
extern void client_close_scan(OpenScan *scan);

/* A horizon that spares every open view. */
extern LsmHorizon world_horizon(World *world, bool furthest);

/* ---- Actions ---- */

/* Begins a write: gives its (sub)transaction, and a view that may be old. */
extern LsmXid client_writing_xid(Client *client);
extern const View *client_choose_view(Client *client);

extern Action random_action(void);

extern void act_write(Client *client);
extern void act_load(Client *client);
extern void act_delete_range(Client *client);
extern void act_delete_stretch(Client *client);
extern void act_update(Client *client);
extern void act_read_all(Client *client);
extern void act_get(Client *client);
extern void act_flush(Client *client);
extern void act_maintain(Client *client);
extern void act_compact(Client *client);
extern void act_freeze(Client *client);
extern void act_label(Client *client);
extern void act_verify(Client *client);

#endif /* WORLD_H */
