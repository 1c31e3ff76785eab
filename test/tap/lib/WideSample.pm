# A database with one of everything that a copy must carry, and the checks of such a copy.
package WideSample;

use strict;
use warnings;

use Exporter 'import';
use Test::More;

our @EXPORT = qw(fill_sample contents_of is_copy);

# Some rows end up in runs and some in logs.
my $sample = <<'SQL';
SET client_min_messages = warning;
CREATE SCHEMA app;
CREATE TYPE app.mood AS ENUM ('low', 'high');
CREATE TYPE app.pair AS (gone int, a text, m app.mood);
ALTER TYPE app.pair DROP ATTRIBUTE gone;

CREATE FOREIGN TABLE app.events (
    device int, gone text, seq numeric, kind text NOT NULL, note text, pair app.pair,
    label text OPTIONS (static 'true'), loud text GENERATED ALWAYS AS (upper(kind)) STORED,
    CHECK (seq >= 0)
) SERVER wide OPTIONS (partition_key 'device', clustering_key 'seq DESC', default_ttl '30 days');
INSERT INTO app.events (device, gone, seq, kind, note, pair, label)
SELECT n % 20, 'x', n / 10.0, 'kind ' || n % 7, md5(n::text), ('é "' || n, 'high')::app.pair, 'device ' || n % 20
FROM generate_series(1, 600) n;
ALTER FOREIGN TABLE app.events DROP COLUMN gone;
SELECT wide.create_view('app.by_kind', 'app.events', 'kind');
SELECT wide.create_view('app.by_note', 'app.events', 'note', columns => '{note}', refresh => 'manual');
SELECT wide.flush('app.events');
DELETE FROM app.events WHERE device = 3 AND seq > 10;
UPDATE app.events SET note = E'tab\t, line\n, quote '', backslash \\.' WHERE device = 4;
SELECT wide.put('app.events', '{"device": 50, "seq": 1.50, "kind": "lasting"}', ttl => '0', writetime => '2001-01-01');
SELECT wide.put('app.events', '{"device": 50, "seq": 2, "kind": "lasting", "note": "brief"}', ttl => '1 day');
SELECT wide.put('app.events', '{"device": 50, "seq": 2, "kind": "lasting"}', ttl => '0');
SELECT wide.refresh_view('app.by_note');

CREATE FOREIGN TABLE app."Süße Sessions" ("Schlüssel" text, until timestamptz, attrs jsonb OPTIONS (attributes 'true'))
    SERVER wide OPTIONS (partition_key '"Schlüssel"', ttl_column 'until');
INSERT INTO app."Süße Sessions" SELECT 'ü' || n, now() + n * interval '10 days', jsonb_build_object('n', n)
FROM generate_series(1, 5) n;

CREATE TABLE app.readings (day int, n int, value float8) PARTITION BY RANGE (day);
CREATE FOREIGN TABLE app.early PARTITION OF app.readings FOR VALUES FROM (0) TO (10)
    SERVER wide OPTIONS (partition_key 'day', clustering_key 'n');
CREATE FOREIGN TABLE app.empty PARTITION OF app.readings DEFAULT SERVER wide OPTIONS (partition_key 'day');
INSERT INTO app.readings SELECT n % 10, n, n / 7::float8 FROM generate_series(1, 50) n;

CREATE TABLE app.users (id int PRIMARY KEY, name text);
CREATE TABLE app.orders (id int PRIMARY KEY, buyer int REFERENCES app.users);
INSERT INTO app.users SELECT n, 'user ' || n FROM generate_series(1, 5) n;
INSERT INTO app.orders SELECT n, 1 + n % 5 FROM generate_series(1, 20) n;
SELECT wide.denormalize('app.purchases',
    'SELECT o.buyer, o.id, u.name FROM app.orders o JOIN app.users u ON u.id = o.buyer', 'buyer', 'id');
SQL

my @tables = ('events', 'by_kind', 'by_note', '"Süße Sessions"', 'early', 'empty', 'purchases');

# Takes options for safe_psql.
sub fill_sample
{
	my ($node, $database, %options) = @_;

	$node->safe_psql($database, "SET client_encoding = UTF8;\n$sample", %options);
	return;
}

# Every row with its write time, now and once some have expired; and the records of the
# tables, which have the times and expiries of all cells.
sub contents_of
{
	my ($node, $database) = @_;
	my $rows = join '', map { qq{SELECT r::text COLLATE "C" FROM app.$_ r ORDER BY 1;\n} } @tables;

	return $node->safe_psql(
		$database, qq{
		SET client_encoding = UTF8;
		$rows
		SELECT wide.writetime(e), wide.writetime(e, 'note') FROM app.events e ORDER BY device, seq;
		SELECT record COLLATE "C" FROM (TABLE app.events_store UNION ALL TABLE app.by_kind_store) s ORDER BY 1;
		SET wide.clock_offset = '2 days';
		$rows
		SET wide.clock_offset = '31 days';
		$rows});
}

# The copy has those contents, is sound, and with no manual step its views follow writes.
sub is_copy
{
	my ($node, $database, $contents, $name) = @_;
	my $verify = join '', map { "SELECT wide.verify('app.$_');\n" } @tables;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	is_deeply([ split /\n/, contents_of($node, $database) ],
		[ split /\n/, $contents ], "$name: same rows, times and expiries");
	is( $node->safe_psql(
			$database, qq{
			SET client_encoding = UTF8;
			$verify
			BEGIN;
			INSERT INTO app.events (device, seq, kind) VALUES (60, 1, 'new');
			UPDATE app.users SET name = 'renamed' WHERE id = 1;
			SELECT device FROM app.by_kind WHERE kind = 'new';
			SELECT DISTINCT name FROM app.purchases WHERE buyer = 1;
			ROLLBACK}),
		"60\nrenamed",
		"$name: sound, and views follow");
	return;
}

1;
