-- wide.instant heeds no setting.
SET timezone = 'Asia/Tokyo';
SET datestyle = 'ISO, DMY';

SELECT value, wide.instant(value) AT TIME ZONE 'UTC' AS utc
FROM jsonb_array_elements('[
    "2024-07-04T18:30:00Z", "2024-07-04t18:30:00z", "2024-07-04 18:30:00", "2024-07-04T18:30",
    " 2024-07-04  18:30:00 UTC\n", "2024-07-04T20:30:00+02:00", "2024-07-04 13:00:00 -0530",
    "2024-07-05T03:30+09", "20240704T183000Z", "2024-07-04T18:30:00.123456789Z",
    "2024-07-04T18:30:00,5", "2024-07-04", "2024-7-4", "20240704", "2024-02-29T24:00",
    "2016-12-31T23:59:60Z", "0044-03-15T12:00:00+00:53:28 BC", "12024-01-01", "infinity", "-Infinity",
    1720117800, 1720117800.25, "1720117800", "-1.5", 0, null
]') AS value;

-- It reads back whatever to_jsonb writes.
SELECT bool_and(wide.instant(to_jsonb(ts)) = ts) AS round_trip
FROM (SELECT timestamptz '2000-01-01' + i * interval '499 days 1234.567891 s'
      FROM generate_series(-4000, 4000) AS i) AS v (ts);

SELECT wide.instant('"now"');
SELECT wide.instant('"04/07/2024"');
SELECT wide.instant('"2024-07-04 18:30 EST"');
SELECT wide.instant('""');
SELECT wide.instant('true');
SELECT wide.instant('[1]');
SELECT wide.instant('"2023-02-29"');
SELECT wide.instant('"2024-07-04T25:00"');
SELECT wide.instant('"999999-01-01"');

-- A huge epoch does not wrap.
SELECT wide.instant('1e18');
SELECT wide.instant('"18446744073709551616"');
