/*
 * resume.h
 *	  Bringing a denormalized copy back into step with its tables after a restore.
 */
#ifndef WIDE_VIEW_JOINED_RESUME_H
#define WIDE_VIEW_JOINED_RESUME_H

#include "nodes/nodes.h"

/* The source view that a trigger's condition names, or InvalidOid.  It may be NULL. */
extern Oid wide_trigger_source(const char *condition);

/* Whether a relation is a denormalized copy that triggers are to keep in step. */
extern bool wide_is_followed_copy(Oid relid);

/* To be called at the end of each DDL statement. */
extern void wide_copies_after(Node *statement);

#endif /* WIDE_VIEW_JOINED_RESUME_H */
