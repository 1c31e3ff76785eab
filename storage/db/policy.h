/*
 * policy.h
 *	  Choosing, from the manifest alone, what to do next to a store's runs.
 */
#ifndef LSM_DB_POLICY_H
#define LSM_DB_POLICY_H

#include "storage/file/handle.h"

typedef enum LsmJobKind
{
	LSM_JOB_NONE,
	LSM_JOB_SETTLE, /* a load has ended: freeze its runs, or drop them, unread */
	LSM_JOB_DROP,	/* a run has wholly expired and hides nothing */
	LSM_JOB_REWRITE
} LsmJobKind;

typedef struct LsmJob
{
	LsmJobKind kind;
	int first; /* layers of the manifest */
	int count;
} LsmJob;

/* Doing the job leaves less to do: none is chosen twice under one horizon. */
extern LsmJob lsm_choose_job(const LsmManifest *manifest, const LsmHorizon *horizon);

#endif /* LSM_DB_POLICY_H */
