# The dumps and the stores that each released format wrote still open, whole, and take writes.
use strict;
use warnings;

use File::Basename;
use IO::Uncompress::Gunzip qw(gunzip);
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node = start_cluster('main', 'autovacuum = off', extra => ['--encoding=UTF8']);
my $contents = slurp_file('test/format/contents.sql');
my @tables = qw(keys events events_by_kind prose);
my @versions = glob 'test/format/[0-9]*';

sub sql { return $node->safe_psql('postgres', shift) }

# The pages' LSNs are those of another cluster.
sub put_store
{
	my ($saved, $path) = @_;

	gunzip($saved, \my $pages) or die "could not read $saved";
	substr($pages, $_ * 8192, 8) = "\0" x 8 for 0 .. length($pages) / 8192 - 1;
	open my $file, '>:raw', $path or die $!;
	print $file $pages;
	close $file;
	return;
}

ok(@versions > 0, 'there are saved formats');
for my $saved (@versions)
{
	my $version = basename $saved;
	my $expected = slurp_file("$saved/contents.txt") =~ s/\n\z//r;

	sql('DROP EXTENSION wide_fdw CASCADE');
	$node->command_ok([ qw(psql -X -q -v ON_ERROR_STOP=1 -f), "$saved/dump.sql", 'postgres' ],
		"format $version: the dump loads");
	is(sql($contents), $expected =~ s/^prose\|.*/prose|0|/mr, "format $version: the dump has every row");

	# The logs name transactions, which must have committed here too.
	sql('TRUNCATE keys, events, prose');
	sql('DO $$ BEGIN WHILE txid_current() < ' . slurp_file("$saved/last_xid.txt") . ' LOOP COMMIT; END LOOP; END $$');

	my %path = map { $_ => store_file($node, $_) } @tables;

	$node->stop;
	put_store("$saved/${_}_store.gz", $path{$_}) for @tables;
	$node->start;
	is(sql($contents), $expected, "format $version: the stores have every row");
	is_sound($node, $_, "in format $version") for @tables;

	sql(join '', map { "SELECT wide.compact('$_');" } @tables);
	is(sql($contents), $expected, "format $version: a compaction keeps them");
	is(sql("UPDATE events SET kind = 'new' WHERE device = 9; SELECT device FROM events_by_kind WHERE kind = 'new'"),
		9, "format $version: a write reaches the view");
}

done_testing;
