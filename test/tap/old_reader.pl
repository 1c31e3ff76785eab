# A scan goes on when the run that it is in has been frozen, and the fates of the transactions
# which that run named are no longer on record.
use strict;
use warnings;

use Test::More;
use WideCluster;

my $node = start_cluster('main', "autovacuum = off\nmax_prepared_transactions = 1");

# The prepared transaction keeps the flush from freezing.
$node->safe_psql(
	'postgres', q{
	CREATE FOREIGN TABLE t (p int, c int) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
	BEGIN; SELECT txid_current(); PREPARE TRANSACTION 'old';
	DO $$ BEGIN FOR i IN 1..100 LOOP INSERT INTO t VALUES (1, i); COMMIT; END LOOP; END $$;
	SELECT wide.flush('t');
	COMMIT PREPARED 'old';
	ALTER DATABASE template0 ALLOW_CONNECTIONS true});
skip_transactions($node);

is( $node->safe_psql(
		'postgres', qq{
		SELECT frozen FROM wide.runs('t');
		BEGIN;
		DECLARE c CURSOR FOR SELECT c FROM t WHERE p = 1;
		FETCH c;
		\\! vacuumdb --all --freeze --quiet -h @{[ $node->host ]} -p @{[ $node->port ]}
		SELECT count(*) FROM pg_ls_dir('pg_xact') f WHERE f = '0000';
		MOVE 98 IN c;
		FETCH ALL c}),
	"f\n1\n0\n100",
	'the cursor reaches its last row');

done_testing;
