-- The recipes of docs/dynamodb.md, against what the Amazon DynamoDB Developer Guide says of each call.
CREATE FOREIGN TABLE app (
    pk text, sk text COLLATE "C", version int, expires bigint, attrs jsonb OPTIONS (attributes 'true')
) SERVER wide OPTIONS (partition_key 'pk', clustering_key 'sk', ttl_column 'expires', ttl_ignore_ancient 'true');
SELECT wide.create_view('app_by_email', 'app', $$attrs->>'email' AS email$$);
\pset format unaligned
\pset tuples_only
\set VERBOSITY terse

-- PutItem replaces the whole item; with attribute_not_exists it leaves one alone.
SELECT wide.put('app', '{"pk": "put", "sk": "a", "version": 1, "old": 1}', replace => true);
SELECT wide.put('app', '{"pk": "put", "sk": "a", "new": 2}', replace => true);
SELECT wide.put('app', '{"pk": "put", "sk": "a", "late": 3}', if_not_exists => true);
SELECT * FROM app WHERE pk = 'put';

-- UpdateItem creates the item. SET overwrites what it names, and keeps the rest.
SELECT wide.put('app', '{"pk": "set", "sk": "a", "version": 1}');
UPDATE app SET attrs = coalesce(attrs, '{}') || '{"plan": "pro"}', version = 2
WHERE pk = 'set' AND sk = 'a' AND version = 1 RETURNING *;
UPDATE app SET attrs = coalesce(attrs, '{}') || '{"plan": "stale"}', version = 2
WHERE pk = 'set' AND sk = 'a' AND version = 1 RETURNING *;
SELECT wide.put('app', '{"pk": "set", "sk": "a", "map": {"a": 1}, "n": 1}');
SELECT wide.put('app', '{"pk": "set", "sk": "a", "map": {"b": 2}}');
UPDATE app SET attrs = attrs - 'n' - 'absent' WHERE pk = 'set' AND sk = 'a' RETURNING *;

-- ADD counts from zero, and subtracts a negative number.
SELECT wide.increment('app', '{"pk": "add", "sk": "a"}', 'version', 5);
SELECT wide.increment('app', '{"pk": "add", "sk": "a"}', 'version', -7);

-- DeleteItem gives the old item, and nothing for a missing one.
DELETE FROM app WHERE pk = 'add' AND sk = 'a' RETURNING *;
DELETE FROM app WHERE pk = 'add' AND sk = 'a' RETURNING *;
SELECT pk FROM app WHERE (pk, sk) IN (('put', 'a'), ('set', 'a'), ('add', 'a')) ORDER BY pk;

-- Query goes by UTF-8 bytes, and pages either way.
INSERT INTO app (pk, sk) SELECT 'query', unnest(ARRAY['é', 'a', 'Z', 'order#10', 'order#9', 'order$']);
SELECT array(SELECT sk FROM app WHERE pk = 'query' ORDER BY sk);
SELECT array(SELECT sk FROM app WHERE pk = 'query' AND sk LIKE 'order#%' ORDER BY sk DESC LIMIT 10);
SELECT array(SELECT sk FROM app WHERE pk = 'query' AND sk > 'a' ORDER BY sk LIMIT 2);
SELECT array(SELECT sk FROM app WHERE pk = 'query' AND sk < 'order#10' ORDER BY sk DESC LIMIT 2);

-- A Scan's segments have each item once.
SELECT (SELECT count(*) FROM app WHERE wide.token(pk) < 0) + (SELECT count(*) FROM app WHERE wide.token(pk) >= 0),
       count(*) FROM app;
SELECT pk FROM app WHERE version = 2;

-- An index has only the items with its key, which need not be unique.
SELECT wide.put('app', jsonb_build_object('pk', pk, 'sk', 'a', 'email', 'ada@example.com')) FROM unnest('{put,set}'::text[]) pk;
SELECT pk FROM app_by_email WHERE email = 'ada@example.com' ORDER BY pk;
SELECT wide.put('app', '{"pk": "put", "sk": "a"}', replace => true);
SELECT pk FROM app_by_email;

-- TransactWriteItems does nothing if a condition fails: an Update's, a Put's or a ConditionCheck's.
\set put '$$INSERT INTO app (pk, sk) VALUES (''txn'', ''a'') ON CONFLICT DO NOTHING$$'
SELECT wide.batch(ARRAY[:put, $$UPDATE app SET version = 3 WHERE pk = 'set' AND sk = 'a' AND version = 1$$],
                  require_rows => true);
\echo :LAST_ERROR_SQLSTATE
SELECT wide.batch(ARRAY[:put, :put], require_rows => true);
SELECT wide.batch(ARRAY[:put, $$UPDATE app SET version = version WHERE pk = 'nobody' AND sk = 'a'$$], require_rows => true);
SELECT wide.batch(ARRAY[:put], require_rows => NULL);
SELECT count(*) FROM app WHERE pk = 'txn';
SELECT wide.batch(ARRAY[:put, $$UPDATE app SET version = 3 WHERE pk = 'set' AND sk = 'a' AND version = 2$$,
                        $$INSERT INTO app (pk, sk) VALUES ('absent', 'a') ON CONFLICT DO NOTHING$$,
                        $$DELETE FROM app WHERE pk = 'absent' AND sk = 'a'$$], require_rows => true);
SELECT wide.batch(ARRAY[:put]);
SELECT pk, version FROM app WHERE pk IN ('txn', 'set', 'absent') ORDER BY pk;

-- Time to Live ignores what is five years past, and so milliseconds never come.
CREATE VIEW ends (sk, expires) AS
SELECT sk, extract(epoch FROM now() + ahead::interval)::bigint
FROM (VALUES ('4.9 years ago', '-59 months'), ('5.1 years ago', '-61 months'), ('yesterday', '-1 day'),
             ('tomorrow', '1 day')) v (sk, ahead)
UNION ALL VALUES ('zero', 0), ('minus one', -1), ('none', NULL), ('milliseconds', 1700000000000);
INSERT INTO app (pk, sk, expires, attrs) SELECT 'ttl', sk, expires, '{"email": "ttl"}' FROM ends;
UPDATE app SET version = 1 WHERE pk = 'ttl';
SELECT wide.compact('app');
SELECT array(SELECT sk FROM app WHERE pk = 'ttl');
SET wide.clock_offset = '10 years';
SELECT array(SELECT sk FROM app_by_email WHERE email = 'ttl');
RESET wide.clock_offset;

-- A change of the rule says how many rows it ends.
BEGIN;
ALTER FOREIGN TABLE app OPTIONS (DROP ttl_ignore_ancient);
SELECT array(SELECT sk FROM app_by_email WHERE email = 'ttl');
ROLLBACK;
CREATE FOREIGN TABLE loaded (sk text, expires bigint) SERVER wide OPTIONS (partition_key 'sk');
INSERT INTO loaded TABLE ends;
\set VERBOSITY default
BEGIN;
ALTER FOREIGN TABLE loaded OPTIONS (ADD ttl_column 'expires');
ROLLBACK;
ALTER FOREIGN TABLE loaded OPTIONS (ADD ttl_column 'expires', ADD ttl_ignore_ancient 'true');
SELECT count(*) FROM loaded;
ALTER FOREIGN TABLE loaded ADD ends timestamptz DEFAULT 'infinity', OPTIONS (SET ttl_column 'ends');
