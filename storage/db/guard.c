/*
 * guard.c
 *	  Row locks, and the conditions that a write may set.
 */
#include "storage/db/guard.h"

#include "storage/record/record.h"

void
lsm_guard_probe(LsmProbe *probe, Lsm *db, LsmArena *arena, const LsmGuard *guard, LsmXid writer,
				int64_t time)
{
	lsm_probe_init(probe, db, arena, &lsm_all_cells, lsm_alloc_zero(arena, sizeof(LsmScanStats)));
	probe->xmin = guard->view->xmin;
	probe->writer = writer;
	if (!guard->unused)
		probe->from_xid = guard->view->xmin;
	if (guard->undated)
		probe->dated_after = time;
	if (guard->undated && guard->dated)
		probe->written_from = LSM_MIN(time, INT64_MAX - 1);
}

/* Whether a stored time may beat that of a write. */
static bool
rivals(const LsmGuard *guard, int64_t stored, bool dated, int64_t time)
{
	return guard->dated ? stored >= time : dated && stored > time;
}

static void
rule_busy(LsmRuling *ruling, const LsmRecord *record, LsmXid holder)
{
	ruling->verdict = LSM_BUSY;
	ruling->holder = holder;
	ruling->key_hash = lsm_env_crc(record->key.data, record->key.len);
}

/* The probe is on the key's newest version, and nobody else holds the key. */
static LsmStatus
judge_version(LsmProbe *probe, const LsmGuard *guard, int64_t time, LsmVerdict *verdict)
{
	const LsmRecord *newest = lsm_input_record(probe->current);

	if (guard->unchanged && !lsm_sees(guard->view, newest->xid, newest->cid))
		*verdict = LSM_CHANGED;
	else if (guard->unused)
		*verdict = LSM_IN_USE;
	else if (guard->undated)
	{
		LSM_TRY(probe->current->cursor->ops->load(probe->current->cursor));
		for (int i = 0; i < newest->ncells; i++)
			if (rivals(guard, newest->cells[i].time, newest->cells[i].dated, time))
				*verdict = LSM_IN_USE;
	}
	return LSM_OK;
}

static LsmStatus
check_versions(LsmProbe *probe, const LsmGuard *guard, const LsmRecord *record, LsmRuling *ruling)
{
	while (probe->current != NULL)
	{
		const LsmRecord *version = lsm_input_record(probe->current);
		LsmXidStatus status = lsm_xid_status(probe->db, version->xid);
		bool shared = version->kind == LSM_SHARE;
		bool shed = lsm_input_sheds(probe->current, status);

		if (status == LSM_XID_MINE)
		{
			ruling->sharing |= shared;
			ruling->exclusive |= !shared;
		}
		else if (status == LSM_XID_OPEN && !(shared && record->kind == LSM_SHARE))
			rule_busy(ruling, record, version->xid);

		/* Whoever took that share found no exclusive holder under it. */
		if (shared && record->kind == LSM_SHARE && !guard->unchanged && !guard->unused)
			break;
		if (!shed && !lsm_is_lock(version->kind))
			return ruling->verdict == LSM_BUSY
					   ? LSM_OK
					   : judge_version(probe, guard, record->time, &ruling->verdict);
		LSM_TRY(lsm_probe_next(probe));
	}
	return LSM_OK;
}

/* A rewrite may have left a cover under a tombstone that is older, so each one counts. */
static void
check_covers(const LsmProbe *probe, const LsmGuard *guard, const LsmRecord *record,
			 LsmRuling *ruling)
{
	if (probe->covers.gatekeeper != 0 && !ruling->exclusive && !ruling->sharing)
		rule_busy(ruling, record, probe->covers.gatekeeper);
	for (int i = 0; i < probe->covers.count; i++)
	{
		const LsmRangeDelete *cover = lsm_probe_cover(probe, i);
		LsmXidStatus status =
			cover != NULL ? lsm_xid_status(probe->db, cover->xid) : LSM_XID_ABORTED;

		if (status == LSM_XID_OPEN)
			rule_busy(ruling, record, cover->xid);
		else if (status != LSM_XID_ABORTED && ruling->verdict == LSM_WRITTEN && guard->undated &&
				 rivals(guard, cover->time, cover->dated, record->time))
			ruling->verdict = LSM_IN_USE;
	}
}

LsmStatus
lsm_guard_check(LsmProbe *probe, const LsmGuard *guard, const LsmRecord *record, LsmRuling *ruling)
{
	*ruling = (LsmRuling){.verdict = LSM_WRITTEN};
	LSM_TRY(lsm_probe_first(probe, record));
	LSM_TRY(check_versions(probe, guard, record, ruling));
	check_covers(probe, guard, record, ruling);
	return LSM_OK;
}
