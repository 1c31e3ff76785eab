-- Sensors: a partition that never ends, and the buckets of time that end it.
\ir scale.psql
CREATE SCHEMA sensors;
SET search_path = sensors;

CREATE TABLE readings (sensor int, taken timestamptz, celsius float8 NOT NULL,
                       PRIMARY KEY (sensor, taken));

-- Forty sensors. The first reports every two seconds, and the others every two minutes or less
-- often. Readings arrive in time order, so each sensor's are spread over the whole table.
INSERT INTO readings
SELECT sensor, taken, round((20 + 5 * sin(extract(epoch FROM taken) / 13751) + random())::numeric, 1)
FROM generate_series(1, 40) sensor,
     generate_series(timestamptz '2025-03-01 23:30',
                     timestamptz '2025-03-01 23:30' + interval '100 minutes' * :scale,
                     interval '2 seconds' * CASE sensor WHEN 1 THEN 1 ELSE 60 + sensor END) taken
ORDER BY taken, sensor;
VACUUM ANALYZE readings;

-- On one server the primary key serves this query, and the verdict says so. For a cluster, the plain design
-- has one partition for each sensor. The advice warns that it has no end, and works out a bucket from the rate.
SELECT ddl, partition_key, clustering_key, array_to_string(notes, E'\n') AS notes
FROM wide.advise($$
    SELECT taken, celsius FROM readings WHERE sensor = $1 AND taken BETWEEN $2 AND $3 ORDER BY taken
$$, 'by_sensor') \gset
\echo (:partition_key), :clustering_key
\echo :notes
:ddl

-- With the bucket among the equalities, it becomes part of the partition key.
SELECT ddl, partition_key, clustering_key FROM wide.advise($$
    SELECT taken, celsius, wide.bucket(taken, '1 day') AS day FROM readings
    WHERE sensor = $1 AND wide.bucket(taken, '1 day') = ANY (wide.buckets($2, $3, '1 day'))
      AND taken BETWEEN $2 AND $3 ORDER BY taken
$$, 'by_day') \gset
\echo (:partition_key), :clustering_key
:ddl

-- The same by hand, with a bucket of an hour.
SELECT wide.denormalize('by_hour', $$
    SELECT sensor, wide.bucket(taken, '1 hour') AS hour, taken, celsius FROM readings
$$, 'sensor, hour', 'taken');

-- Narrower buckets bound the largest partition, but leave a slow sensor's nearly empty.
SELECT design, count(*) AS partitions, max(rows) AS largest,
       percentile_disc(0.5) WITHIN GROUP (ORDER BY rows) AS median
FROM unnest(ARRAY['by_sensor', 'by_day', 'by_hour']) design, wide.partitions(design::regclass)
GROUP BY design ORDER BY partitions;

-- They also spread the busy sensor over a cluster.
SELECT node, rows, bar FROM wide.distribution('by_sensor');
SELECT node, rows, bar FROM wide.distribution('by_hour');

-- A range that crosses midnight names each bucket that it touches.
\set first '2025-03-01 23:45'
\set last '2025-03-02 11:45'
SELECT day, count(*), min(taken), max(taken) FROM by_day
WHERE sensor = 20 AND day = ANY (wide.buckets(:'first', :'last', '1 day'))
  AND taken BETWEEN :'first' AND :'last'
GROUP BY day ORDER BY day;

-- The table has a page to read for almost every reading, and the copies few. On one server, buckets
-- make no read faster: each is one more partition to find, and hourly ones give back most of the gain.
\set range 'sensor = 20 AND taken BETWEEN ''' :first ''' AND ''' :last ''''
SELECT name AS page, :figures
FROM (VALUES ('by_sensor', 'true'),
             ('by_day', format('day = ANY (wide.buckets(%L, %L, ''1 day''))', :'first', :'last')),
             ('by_hour', format('hour = ANY (wide.buckets(%L, %L, ''1 hour''))', :'first', :'last'))
     ) d (name, buckets),
     wide.compare(format('SELECT count(*), max(celsius) FROM readings WHERE %s', :'range'),
                  format('SELECT count(*), max(celsius) FROM %I WHERE %s AND %s', name, :'range', buckets),
                  timing => :timing);
