# Without data checksums, a flipped byte is still XX001, and wide.verify says where.
use strict;
use warnings;

use Test::More;
use WideCluster;

my $node = start_cluster('main', 'autovacuum = off');

# Each case damages a table of its own: page 0 is the metapage, then a log or a run.
my $HEADER = 24;
my @cases = (
	[ 'magic', 'log', $HEADER + 1, qr/page 0 is not a metapage/ ],
	[ 'version', 'log', $HEADER + 25, qr/page 0 has a wrong checksum/ ],
	[ 'manifest', 'log', $HEADER + 50, qr/the manifest at page 0 is damaged/ ],
	[ 'owner', 'log', 8192 + $HEADER, qr/log \d+, page 1: the page has a wrong header/ ],
	[ 'length', 'log', 8192 + $HEADER + 12, qr/log \d+, page 1: the page has a wrong header/ ],
	[ 'record', 'log', 8192 + $HEADER + 50, qr/log \d+, page 1: a record has a wrong checksum/ ],
	[ 'block', 'run', 8192 + $HEADER + 30, qr/run \d+, page 1: .*checksum/ ],
	[ 'later', 'run', 2 * 8192 + 4000, qr/run \d+, page [12]: .*checksum/ ],
	[ 'format', 'log', $HEADER + 8, qr/format version 65, and this release reads versions 1 and 2/ ]);
my %file;

for my $case (@cases)
{
	my ($name, $kind) = @$case;

	$node->safe_psql(
		'postgres', qq{
		CREATE FOREIGN TABLE t_$name (p int, body text) SERVER wide OPTIONS (partition_key 'p');
		SET wide.log_size = '@{[ $kind eq 'run' ? '16kB' : '8MB' ]}';
		INSERT INTO t_$name SELECT i, md5(i::text) FROM generate_series(1, 2000) i});
	$file{$name} = store_file($node, "t_$name");
}

$node->stop;
for my $case (@cases)
{
	open my $file, '+<:raw', $file{ $case->[0] } or die $!;
	seek $file, $case->[2], 0;
	read $file, my $byte, 1;
	seek $file, $case->[2], 0;
	print $file $byte ^ "\x40";
	close $file;
}
$node->start;

for my $case (@cases)
{
	my ($name, undef, undef, $place) = @$case;
	my $state = $name eq 'format' ? '0A000' : 'XX001';
	my (undef, undef, $error) =
	  $node->psql('postgres', "\\set VERBOSITY verbose\nSELECT max(body) FROM t_$name");

	like($error, qr/ERROR:  $state: store "t_${name}_store"/, "$name: a read is $state");
	like($node->safe_psql('postgres', "SELECT wide.verify('t_$name')"), $place, "$name: verify says where");
	is($node->safe_psql('postgres', "TRUNCATE t_$name; INSERT INTO t_$name VALUES (1, 'new'); TABLE t_$name"),
		'1|new', "$name: TRUNCATE gives a new store");
}

done_testing();
