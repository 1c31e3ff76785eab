-- The expiry of a column can bring a row into a view, or move it there, with nothing written.
\set SHOW_CONTEXT never
CREATE FOREIGN TABLE jobs (id int, queue int, lease text COLLATE "C", boost int, note text)
    SERVER wide OPTIONS (partition_key 'id');
SELECT wide.create_view('free', 'jobs', 'queue', columns => '{note}', filter => 'lease IS NULL'),
       wide.create_view('by_holder', 'jobs', $$coalesce(lease, 'nobody') AS holder$$, 'coalesce(boost, 0) AS rank DESC', '{}');
INSERT INTO jobs SELECT i, 1, NULL, NULL, 'job ' || i FROM generate_series(1, 3) i;
SELECT wide.put('jobs', '{"id": 1, "lease": "ada"}', '1 hour'), wide.put('jobs', '{"id": 1, "boost": 5}', '3 hours'),
       wide.put('jobs', '{"id": 2, "lease": "bob"}', '3 hours');
SELECT wide.create_view('late', 'jobs', 'queue', filter => 'lease IS NULL', refresh => 'manual');

CREATE FUNCTION at(ahead interval, OUT free int[], OUT counted bigint, OUT routed int[], OUT late int[], OUT holders text[])
LANGUAGE plpgsql SET wide.clock_offset = 0 AS $$
BEGIN
    PERFORM set_config('wide.clock_offset', ahead::text, true);
    free := ARRAY(SELECT id FROM free);
    counted := (SELECT count(*) FROM free);
    routed := ARRAY(SELECT id FROM jobs WHERE queue = 1 AND lease IS NULL);
    late := ARRAY(SELECT id FROM late);
    holders := ARRAY(SELECT concat_ws(':', id, holder, rank) FROM by_holder ORDER BY id);
    ASSERT NOT EXISTS (SELECT wide.verify('free') UNION ALL SELECT wide.verify('by_holder'));
END
$$;
CREATE VIEW timeline AS SELECT hours, at.* FROM unnest('{0, 2, 4}'::int[]) hours, at(hours * interval '1 hour');
TABLE timeline;
SELECT wide.compact(name) FROM wide.views;
TABLE timeline;

-- What a view holds for later survives the text of a dump.
CREATE TABLE dumped AS TABLE free_store;
SELECT count(*) AS records, count(*) FILTER (WHERE d::text ~ '\*birth') AS unborn FROM dumped d;
INSERT INTO free_store TABLE dumped;
TABLE timeline;

-- A write takes back what was to come: a lease is renewed, and a leased job deleted.
SELECT wide.put('jobs', '{"id": 1, "lease": "ada"}', '5 hours');
DELETE FROM jobs WHERE id = 2;
SELECT wide.refresh_view('late');
TABLE timeline;

-- A lease that has in fact run out.
SELECT wide.put('jobs', '{"id": 1, "lease": "cy"}', '1 microsecond');
UPDATE jobs SET note = 'retried' WHERE queue = 1 AND lease IS NULL;
SELECT * FROM free;
SELECT wide.compact('jobs'), wide.compact('by_holder');
TABLE timeline;

-- A row cannot leave a key and come back to it.
SELECT wide.create_view('alike', 'jobs', 'queue', filter => '(lease IS NULL) = (boost IS NULL)');
SELECT wide.put('jobs', '{"id": 1, "lease": "di"}', '1 hour');
SELECT wide.put('jobs', '{"id": 1, "lease": "di", "boost": 1}', '1 hour');
