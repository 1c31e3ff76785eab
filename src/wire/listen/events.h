/*
 * events.h
 *	  Schema events, from the differences between one survey and the next.
 */
#ifndef WIDE_WIRE_LISTEN_EVENTS_H
#define WIDE_WIRE_LISTEN_EVENTS_H

#include "src/wire/listen/queue.h"

/* broadcast is given the body of each EVENT. */
extern void wire_init_events(void (*broadcast)(WireBytes event));

/* Queues a survey if one is due. */
extern void wire_survey_if_due(TimestampTz now);
extern void wire_hasten_survey(void);
extern void wire_hear_survey(const WireReply *reply);

/* Whether there has been a survey, and whether it found that the extension is gone. */
extern bool wire_has_surveyed(void);
extern bool wire_extension_is_gone(void);

#endif /* WIDE_WIRE_LISTEN_EVENTS_H */
