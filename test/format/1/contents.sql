-- A line for each table of the sample, with a digest of its rows, write times and expiries.
SET timezone = 'UTC';
SET datestyle = 'ISO';
SELECT format($$SELECT %1$L, count(*), md5(string_agg(line, E'\n' ORDER BY line COLLATE "C"))
                FROM (SELECT concat(r, wide.writetime(r), wide.writetime(r, %2$L),
                                    statement_timestamp() + wide.ttl(r), statement_timestamp() + wide.ttl(r, %2$L))
                      FROM %1$I r) lines (line)$$, name, cell)
FROM (VALUES ('keys', 'v'), ('events', 'note'), ('events_by_kind', 'note'), ('prose', 'body')) t (name, cell) \gexec
