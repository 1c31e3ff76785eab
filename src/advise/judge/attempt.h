/*
 * attempt.h
 *	  Work whose failure is a finding, and not the end of the call.
 */
#ifndef WIDE_ADVISE_JUDGE_ATTEMPT_H
#define WIDE_ADVISE_JUDGE_ATTEMPT_H

/*
 * Runs work in a subtransaction that is rolled back, and returns its error, or
 * NULL.  A cancel is thrown again.  What it allocates stays, in the caller's context.
 */
extern ErrorData *wide_attempt(void (*work)(void *), void *arg);

/*
 * The same, read-only and security-restricted, with the rights of a role whose
 * functions the work may run.
 */
extern ErrorData *wide_attempt_as(Oid role, void (*work)(void *), void *arg);

#endif /* WIDE_ADVISE_JUDGE_ATTEMPT_H */
