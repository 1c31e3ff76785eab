/*
 * events.c
 *	  Schema events, from the differences between one survey and the next.
 */
#include "postgres.h"

#include "utils/timestamp.h"

#include "src/types/clock.h"
#include "src/wire/listen/events.h"

#define SURVEY_INTERVAL_MS 500

static void (*send_to_all)(WireBytes event);

/* Surveys are the requests of a connection that has no client. */
static WireConnection surveyor = {.stage = WIRE_SERVING};
static TimestampTz last_asked = 0;
static bool hastened = true;

static WireObject *objects = NULL;
static int nobjects = 0;

void
wire_init_events(void (*broadcast)(WireBytes event))
{
	send_to_all = broadcast;
	initStringInfo(&surveyor.out);
	wire_init_backlogs(&surveyor);
}

void
wire_hasten_survey(void)
{
	hastened = true;
}

void
wire_survey_if_due(TimestampTz now)
{
	if (surveyor.in_flight > 0 ||
		(!hastened && !wide_has_elapsed(last_asked, now, SURVEY_INTERVAL_MS)))
		return;

	WireCall *call = wire_new_call(&surveyor, MAXALIGN(sizeof(WireJob)));

	call->job.header.opcode = WIRE_SURVEY;
	call->job.thorough = hastened || objects == NULL;
	wire_enqueue(call, WIRE_READS, false);
	resetStringInfo(&surveyor.out);
	last_asked = now;
	hastened = false;
}

static void
announce(WireChange change, const WireObject *object)
{
	StringInfoData event;

	initStringInfo(&event);
	wire_put_string(&event, "SCHEMA_CHANGE");
	wire_put_change(&event, change, object->target, NameStr(object->keyspace),
					NameStr(object->name));
	send_to_all(wire_bytes(&event));
	pfree(event.data);
}

static void
announce_differences(const WireObject *new, int nnew)
{
	for (int i = 0, j = 0; i < nobjects || j < nnew;)
	{
		int order = i == nobjects ? 1
					: j == nnew	  ? -1
								  : memcmp(&objects[i], &new[j], offsetof(WireObject, version));

		if (order < 0)
			announce(WIRE_DROPPED, &objects[i]);
		else if (order > 0)
			announce(WIRE_CREATED, &new[j]);
		else if (objects[i].version != new[j].version)
			announce(WIRE_UPDATED, &new[j]);
		i += order <= 0;
		j += order >= 0;
	}
}

void
wire_hear_survey(const WireReply *reply)
{
	if (reply->outcome != WIRE_SURVEYED)
		return;

	Size size = reply->header.length;
	WireObject *new = memcpy(palloc(size), wire_reply_body(reply), size);

	if (objects != NULL)
	{
		announce_differences(new, (int) (size / sizeof(WireObject)));
		pfree(objects);
	}
	objects = new;
	nobjects = (int) (size / sizeof(WireObject));
}

bool
wire_has_surveyed(void)
{
	return objects != NULL;
}

bool
wire_extension_is_gone(void)
{
	return objects != NULL && nobjects == 0;
}
