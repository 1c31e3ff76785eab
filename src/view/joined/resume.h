/*
 * resume.h
 *	  Bringing a denormalized copy back into step with its tables after a restore.
 */
#ifndef WIDE_VIEW_JOINED_RESUME_H
#define WIDE_VIEW_JOINED_RESUME_H

#include "nodes/pg_list.h"

/* Whether a relation is a denormalized copy that is to be kept in step. */
extern bool wide_is_followed_copy(Oid relid);

/* The OIDs of all such in the database. */
extern List *wide_followed_copies(void);

/* To be called at the end of each DDL statement. */
extern void wide_resume_copies(Node *statement);

#endif /* WIDE_VIEW_JOINED_RESUME_H */
