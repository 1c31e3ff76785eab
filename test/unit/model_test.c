/*
 * model_test.c
 *	  Random histories of several clients, checked against a model.
 */
#include "world.h"

#define EPISODES 3

static World world;
static int fail_one_in;

static void
init_world(void)
{
	int most_keys = one_in(6) ? 1500 : random_between(4, 200);

	world_init(&world, most_keys, most_keys > 200 ? 150 : 1500);
	fail_one_in = one_in(2) ? 10 : 1000;
}

static void
take_turn(Client *client)
{
	if (one_in(fail_one_in))
		client->process.fail_in = 1 + random_below(1 << random_between(2, 12));
	client_try(client, random_action());
}

static void
end_episode(bool crash)
{
	if (crash)
		world_crash(&world);
	world_check(&world);
	if (one_in(4))
		world_check_compacted(&world);
}

static void
test_taking_turns(void)
{
	init_world();
	for (int episode = 0; episode < EPISODES; episode++)
	{
		for (int n = random_below(200); n > 0; n--)
			take_turn(&world.clients[random_below(world.nclients)]);
		end_episode(one_in(2));
	}
	world_check_compacted(&world);
	world_destroy(&world);
}

static void
run_client(int index)
{
	Client *client = &world.clients[index];

	for (int n = random_below(70); n > 0 && !schedule_has_crashed(); n--)
		take_turn(client);
	client_end(client, !schedule_has_crashed());
}

static void
test_interleaved(void)
{
	init_world();
	for (int episode = 0; episode < EPISODES; episode++)
	{
		Schedule schedule = {.ntasks = world.nclients,
							 .run = run_client,
							 .switch_one_in = (world.model.nkeys > 200 ? 64 : 4) << random_below(6),
							 .crash_in =
								 one_in(2) ? random_below(100 * world.model.nkeys + 3000) : 0};

		for (int i = 0; i < world.nclients; i++)
			schedule.processes[i] = &world.clients[i].process;
		schedule_run(&schedule);
		end_episode(schedule_has_crashed());
	}
	world_check_compacted(&world);
	world_destroy(&world);
}

int
main(void)
{
	static const Test tests[] = {
		{"clients take turns", test_taking_turns, 25},
		{"clients run inside each other's calls", test_interleaved, 25},
	};

	return run_tests(tests, LENGTH(tests));
}
