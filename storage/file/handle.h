/*
 * handle.h
 *	  A process's handle on a store, and its copy of the manifest.
 *
 * Readers pin nothing.  They read by the manifest that they last saw, and each
 * page names its owner; on finding another they get LSM_STALE, refresh and try
 * again.  If the manifest turns out not to have changed, the page is damaged.
 */
#ifndef LSM_FILE_HANDLE_H
#define LSM_FILE_HANDLE_H

#include "storage/file/manifest.h"

typedef struct LsmGaps LsmGaps;
typedef struct LsmMemtableRef LsmMemtableRef;

/* Pointers into the manifest are good until the epoch changes. */
struct Lsm
{
	LsmEnv *env;
	LsmArena *arena;
	const LsmOptions *options;
	LsmManifest manifest;
	LsmManifest draft; /* being read or edited */
	uint64_t epoch;
	LsmWork work;
	LsmMemtableRef *memtables;
	LsmGaps *gaps; /* NULL until a scan has passed many dead keys */
	char error[200];
};

/* Notes the reason for a status, and returns the status. */
extern LsmStatus lsm_fail(Lsm *db, LsmStatus status, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* For work whose layers a lock holds in place, where nothing can be stale. */
static inline LsmStatus
lsm_never_stale(LsmStatus status)
{
	return status == LSM_STALE ? LSM_CORRUPT : status;
}

static inline LsmXidStatus
lsm_xid_status(const Lsm *db, LsmXid xid)
{
	return xid == LSM_FROZEN ? LSM_XID_COMMITTED : lsm_env_xid_status(db->env, xid);
}

/* Makes the handle's manifest the current one; lsm_reload() even if it seems so. */
extern LsmStatus lsm_refresh(Lsm *db);
extern LsmStatus lsm_reload(Lsm *db);

/* After LSM_STALE in work that began at epoch: LSM_OK if it is worth another try. */
extern LsmStatus lsm_recover(Lsm *db, uint64_t epoch);

/*
 * An edit, under LSM_LOCK_WRITE, changes db->draft and then makes it the
 * manifest, with one write.  It may be abandoned, and must not refresh.
 */
extern LsmStatus lsm_edit_begin(Lsm *db);
extern LsmStatus lsm_edit_commit(Lsm *db);

/* Takes the lock and commits what change makes of the draft. */
typedef LsmStatus (*LsmChange)(Lsm *db, LsmManifest *draft, void *arg);
extern LsmStatus lsm_edit(Lsm *db, LsmChange change, void *arg);

/* lsm_use_feature() for one who holds LSM_LOCK_WRITE and has refreshed.  It may be an edit. */
extern LsmStatus lsm_use_feature_locked(Lsm *db, LsmFeature feature);

#endif /* LSM_FILE_HANDLE_H */
