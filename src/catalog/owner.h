/*
 * owner.h
 *	  Running a view's expressions as its owner.
 *
 * The owner chose them, so they must not run with the rights of whoever writes
 * the base; nor may that role's search_path steer them.
 */
#ifndef WIDE_CATALOG_OWNER_H
#define WIDE_CATALOG_OWNER_H

#include "nodes/nodes.h"

typedef struct WideSavedRole
{
	Oid user;
	int security_context;
	int guc_level;
} WideSavedRole;

/* Settings changed in between are undone on leaving.  An abort leaves too. */
extern WideSavedRole wide_become_owner(Oid owner);
extern void wide_leave_owner(WideSavedRole saved);

/* Like wide_become_owner(), but far cheaper: for work that looks up no name, nor runs user code. */
extern WideSavedRole wide_take_rights_of(Oid owner);

/* Changes a setting until the owner is left. */
extern void wide_set_for_owner(const char *name, const char *value);

/* False only if it cannot matter who evaluates the expression. */
extern bool wide_may_run_user_code(Node *expr);

#endif /* WIDE_CATALOG_OWNER_H */
