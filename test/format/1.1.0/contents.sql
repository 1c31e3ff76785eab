-- A line for each table of the sample, with a digest of its rows and their write times.
SET timezone = 'UTC';
SET datestyle = 'ISO';
SELECT format($$SELECT %L, count(*), md5(string_agg(line, E'\n' ORDER BY line COLLATE "C")) FROM (%s) lines (line)$$,
              name, coalesce(query, format('SELECT concat(r, wide.writetime(r)) FROM %I r', name)))
FROM (VALUES ('moods', NULL), ('notes', NULL), ('queue', NULL), ('marks', NULL), ('users', NULL),
             ('leases', 'SELECT concat(r, statement_timestamp() + wide.ttl(r)) FROM leases r'),
             ('elements', $$SELECT wide.cql('SELECT at, writetime(tags), writetime(scores), writetime(home) FROM marks')::text$$),
             ('stamps', 'TABLE marks_store'),
             ('terms', $$SELECT wide.cql('SELECT at FROM marks WHERE tags CONTAINS ''c''')::text$$),
             ('users_by_email', 'SELECT r::text FROM users_by_email r'),
             ('users_by_role', 'SELECT r::text FROM users_by_role r'),
             ('credits', 'SELECT r::text FROM credits r'),
             ('changes', $$SELECT concat(op, key, old, new, at) FROM unnest('{news,lapses}'::text[]) feed, wide.changes(feed)$$))
    t (name, query) \gexec
