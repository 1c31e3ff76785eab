/*
 * domain.h
 *	  What a domain makes of the null that an expired value turns into.
 */
#ifndef WIDE_TYPES_DOMAIN_H
#define WIDE_TYPES_DOMAIN_H

/* False only if null is sure to pass.  Takes any type, and runs no function of the user's. */
extern bool wide_domain_may_refuse_null(Oid type);

#endif /* WIDE_TYPES_DOMAIN_H */
