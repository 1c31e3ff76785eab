SET timezone = 'UTC';
SET datestyle = 'ISO';
SET intervalstyle = 'postgres';

SELECT width, wide.bucket('2025-08-14 17:42:31.5', width::interval)
FROM unnest(ARRAY['1 second', '15 minutes', '6 hours', '1 day', '24 hours', '1 week', '1 month',
                  '3 months', '1 year', '10 years']) width;

-- They are date_trunc's in UTC, before the origin too, whatever the session's zone.
SET timezone = 'Asia/Kathmandu';
SELECT count(*) AS checked,
       count(*) FILTER (WHERE wide.bucket(t, width) <> date_trunc(unit, t, 'UTC')) AS wrong
FROM generate_series(timestamptz '0090-01-01 BC', '2400-01-01', '4001 hours 7 minutes') t,
     (VALUES ('hour', interval '1 hour'), ('day', '1 day'), ('week', '1 week'), ('month', '1 month'),
             ('quarter', '3 months'), ('year', '1 year')) u (unit, width);
SET timezone = 'UTC';

-- A bucket has its own start, and not its end.
SELECT wide.bucket('1999-12-31', '1 day') AS start,
       wide.bucket('1999-12-31 23:59:59.999999', '1 day') AS last;
SELECT wide.bucket('infinity', '1 day'), wide.bucket('-infinity', '1 month'), wide.bucket(NULL, '1 day');
SELECT wide.bucket('294276-12-31 23:59', '1 month'), wide.bucket('4714-11-25 BC', '1 day');

SELECT unnest(wide.buckets('2025-03-29 23:00', '2025-03-31 00:00', '1 day'));
SELECT unnest(wide.buckets('2023-12-31', '2024-03-01', '1 month'));
SELECT wide.buckets('2025-01-01 10:00', '2025-01-01 11:00', '1 day') AS one,
       wide.buckets('2025-01-01 11:00', '2025-01-01 10:00', '1 day') AS none;
SELECT cardinality(wide.buckets('2000-01-01', timestamptz '2000-01-01' + '999999 s', '1 s'));

\set VERBOSITY sqlstate
SELECT wide.buckets('2000-01-01', timestamptz '2000-01-01' + '1000000 s', '1 s');
SELECT wide.buckets('4000-01-01 BC', '294276-01-01', '1 microsecond');
SELECT wide.buckets('2000-01-01', 'infinity', '1 day');
\set VERBOSITY default
SELECT wide.bucket('2025-01-01', '0');
SELECT wide.bucket('2025-01-01', '-1 month');
SELECT wide.bucket('2025-01-01', '1 month 1 day');
SELECT wide.bucket('2025-01-01', '2000000000 days');
SELECT wide.bucket('1999-01-01', '100000000 days');
SELECT wide.bucket('1999-01-01', '100000000 years');
