# The dumps and the stores that each released format wrote still open, whole, and take writes.
use strict;
use warnings;

use File::Basename;
use IO::Uncompress::Gunzip qw(gunzip);
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node;
my @versions = glob 'test/format/[0-9]*';

sub sql { return $node->safe_psql('postgres', shift) }

sub unzipped
{
	my ($saved) = @_;

	gunzip($saved, \my $bytes) or die "could not read $saved";
	return $bytes;
}

# The pages' LSNs are those of another cluster.
sub put_store
{
	my ($saved, $path) = @_;
	my $pages = unzipped($saved);

	substr($pages, $_ * 8192, 8) = "\0" x 8 for 0 .. length($pages) / 8192 - 1;
	open my $file, '>:raw', $path or die $!;
	print $file $pages;
	close $file;
	return;
}

# Stored values hold the OIDs of their types, so each type is given those that it had.
sub dump_of
{
	my ($saved) = @_;
	my %first_oid = -e "$saved/first_oids.txt" ? split ' ', slurp_file("$saved/first_oids.txt") : ();
	my $skip = q{DO $$ BEGIN WHILE pg_nextoid('pg_type', 'oid', 'pg_type_oid_index') < %d LOOP END LOOP; END $$;};

	return slurp_file("$saved/dump.sql") =~ s/^(?=CREATE TYPE public\.(\w+))/sprintf $skip, $first_oid{$1} - 1/mger;
}

# pg_upgrade keeps two things that stores rely on and a restore does not: the option "missing",
# and the age of a type, since some servers refuse a composite value that is older.
sub imitate_upgrade
{
	my ($saved) = @_;
	my $dump = slurp_file("$saved/dump.sql");

	sql("UPDATE pg_attribute SET attfdwoptions = '{missing=$3}' WHERE attrelid = '$1'::regclass AND attname = '$2'")
	  while $dump =~ /ONLY (\S+) ALTER COLUMN (\w+) OPTIONS \(\s+missing '(\w+)'/g;
	sql(q{UPDATE pg_attribute SET attoptions = NULL FROM pg_class WHERE oid = attrelid AND relkind = 'c'});
	return;
}

# A manifest has the name of each required feature that its store uses.
my $all_pages = join '', map { unzipped($_) } glob 'test/format/*/*_store.gz';
my @features = slurp_file('storage/lsm_features.h') =~ /\d, LSM_REQUIRED, "(.*)"/g;

ok(@versions > 0 && @features > 0, 'there are saved formats');
ok(index($all_pages, $_) >= 0, "a sample has $_") for @features;

for my $saved (@versions)
{
	my $version = basename $saved;
	my $contents = slurp_file("$saved/contents.sql");
	my $expected = slurp_file("$saved/contents.txt") =~ s/\n\z//r;
	my @tables = map { basename $_, '_store.gz' } glob "$saved/*_store.gz";

	$node = start_cluster("format_$version", 'autovacuum = off', extra => ['--encoding=UTF8']);
	sql('DROP EXTENSION wide_fdw CASCADE');

	my ($status, undef, $stderr) = $node->psql('postgres', dump_of($saved));

	# One sample's dump leaves out its prose.
	is("$status$stderr", '0', "format $version: the dump loads in silence");
	is(sql($contents), $expected =~ s/^prose\|.*/prose|0|/mr, "format $version: the dump has every row");

	# The logs name transactions, which must have committed here too.
	sql('DO $$ BEGIN WHILE txid_current() < ' . slurp_file("$saved/last_xid.txt") . ' LOOP COMMIT; END LOOP; END $$');

	my %path = map { $_ => store_file($node, $_) } @tables;

	imitate_upgrade($saved);
	$node->stop;
	put_store("$saved/${_}_store.gz", $path{$_}) for @tables;
	$node->start;
	is(sql($contents), $expected, "format $version: the stores have every row");
	is_sound($node, $_, "in format $version") for @tables;
	is(sql(slurp_file("$saved/writes.sql")), 't', "format $version: writes have their effects");

	sql(join '', map { "SELECT wide.compact('$_');" } @tables);
	is(sql($contents), $expected, "format $version: a compaction keeps the rows");
	is(sql(slurp_file("$saved/writes.sql")), 't', "format $version: and what decides later writes");
	next unless -e "$saved/messages.sql.gz";

	# A subscriber's feeds have changes of their own.
	my $messages = unzipped("$saved/messages.sql.gz");

	sql('TRUNCATE ' . join ', ', $messages =~ /^COPY (\w+)_store FROM stdin;\n2 copy/mg);
	sql($messages);
	is( sql($contents) =~ s/\nchanges\|.*//r,
		slurp_file("$saved/subscribed.txt") =~ s/\nchanges\|.*\n//r,
		"format $version: a publisher's messages give its rows");
}

done_testing;
