-- What must be the same on both sides of the upgrade. A deadline is rounded to
-- the hour after its write, because wide.ttl counts from each statement's own start.
SELECT e.*, wide.writetime(e),
       round(extract(epoch FROM statement_timestamp() + wide.ttl(e) - wide.writetime(e)) / 3600) AS hours
FROM events e ORDER BY device, seq;

SELECT * FROM events_by_kind ORDER BY kind, device, seq;

SELECT cursor, op, key, old, new, xid, at FROM wide.changes('changed');
