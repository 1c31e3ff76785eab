/*
 * scheduler.c
 *	  Threads that pass a baton.
 */
#include "scheduler.h"

#include <pthread.h>
#include <semaphore.h>

typedef struct Task
{
	pthread_t thread;
	sem_t baton;
	bool finished;
	FakePause stalled; /* why it could not go on, unless somebody has got on since */
} Task;

static Schedule plan;
static Task tasks[MAX_TASKS];
static int running;
static bool crashed;

bool
schedule_has_crashed(void)
{
	return crashed;
}

static void
note_progress(void)
{
	for (int i = 0; i < plan.ntasks; i++)
		tasks[i].stalled = FAKE_PREEMPTED;
}

/* Any unfinished task in that state, or -1. */
static int
pick(FakePause state)
{
	int first = random_below(plan.ntasks);

	for (int n = 0; n < plan.ntasks; n++)
	{
		int i = (first + n) % plan.ntasks;

		if (!tasks[i].finished && tasks[i].stalled == state)
			return i;
	}
	return -1;
}

static void
hand_over(int next)
{
	running = next;
	fake_process = plan.processes[next];
	sem_post(&tasks[next].baton);
}

static void
await_baton(Task *task)
{
	while (sem_wait(&task->baton) != 0)
		;
}

static void
pause_task(FakePause why)
{
	Task *task = &tasks[running];

	if (why == FAKE_PREEMPTED)
		note_progress();
	task->stalled = why;
	if (plan.crash_in > 0 && --plan.crash_in == 0)
		crashed = true;

	if (!crashed && (why != FAKE_PREEMPTED || one_in(plan.switch_one_in)))
	{
		int next = pick(FAKE_PREEMPTED);

		if (next < 0 && why == FAKE_AWAITS_XID)
		{
			note_progress();
			fake_fail();
		}
		if (next < 0)
			next = pick(FAKE_AWAITS_XID);

		/* Locks and latches alone must never deadlock. */
		CHECK(next >= 0);
		hand_over(next);
		await_baton(task);
	}
	if (crashed)
		fake_fail();
}

static void *
task_main(void *arg)
{
	Task *task = arg;

	await_baton(task);
	plan.run(running);
	task->finished = true;
	note_progress();

	int next = pick(FAKE_PREEMPTED);

	if (next >= 0)
		hand_over(next);
	return NULL;
}

void
schedule_run(const Schedule *schedule)
{
	FakeProcess *caller = fake_process;

	plan = *schedule;
	crashed = false;
	fake_pause = pause_task;
	for (int i = 0; i < plan.ntasks; i++)
	{
		tasks[i] = (Task){.stalled = FAKE_PREEMPTED};
		CHECK(sem_init(&tasks[i].baton, 0, 0) == 0);
		CHECK(pthread_create(&tasks[i].thread, NULL, task_main, &tasks[i]) == 0);
	}
	hand_over(0);
	for (int i = 0; i < plan.ntasks; i++)
	{
		pthread_join(tasks[i].thread, NULL);
		sem_destroy(&tasks[i].baton);
	}
	fake_pause = NULL;
	fake_process = caller;
}
