# Runs the manual's recipe for pg_cron.  Its schedule becomes "at the next start", so as not to
# wait for the clock; with ON_SCHEDULE=1 it stays, and the test takes up to five minutes.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node = start_cluster('main');

$node->safe_psql('postgres', "SELECT count(*) FROM pg_available_extensions WHERE name = 'pg_cron'")
  or plan skip_all => 'pg_cron is not installed';

my ($settings, $recipe) = slurp_file('docs/views.md') =~ /```ini\n(.*?)```\s+```sql skip\n(.*?)```/s
  or die 'the manual has no recipe';

$node->append_conf('postgresql.conf', $settings);
$node->restart;
$node->safe_psql(
	'postgres', q{
	CREATE FOREIGN TABLE users (id int, age int) SERVER wide OPTIONS (partition_key 'id');
	SELECT wide.create_view('users_by_age', 'users', 'age', refresh => 'manual');
	INSERT INTO users VALUES (1, 36)});
is($node->safe_psql('postgres', 'TABLE users_by_age'), '', 'the view is stale');

$recipe =~ s/'\S+ \* \* \* \*'/'\@reboot'/ unless $ENV{ON_SCHEDULE};
$node->safe_psql('postgres', $recipe);
$node->restart unless $ENV{ON_SCHEDULE};

local $PostgreSQL::Test::Utils::timeout_default = 360;
$node->poll_query_until('postgres',
	"SELECT count(*) > 0 FROM cron.job_run_details WHERE status IN ('succeeded', 'failed')");
is($node->safe_psql('postgres', 'SELECT DISTINCT status FROM cron.job_run_details'),
	'succeeded', 'the job has run');
is($node->safe_psql('postgres', 'TABLE users_by_age'), '1|36', 'and has refreshed the view');

done_testing();
