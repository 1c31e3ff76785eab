-- Sparse indexes over schemaless items.
\set SHOW_CONTEXT never
CREATE FOREIGN TABLE items (pk text COLLATE "C", sk text COLLATE "C", attrs jsonb OPTIONS (attributes 'true'))
    SERVER wide OPTIONS (partition_key 'pk', clustering_key 'sk');
SELECT count(wide.put('items', item)) FROM jsonb_array_elements('[
    {"pk": "user#1", "sk": "profile", "plan": "pro", "name": "Ada"},
    {"pk": "user#1", "sk": "order#1", "status": "open", "at": "2024-03-02T10:00:00Z"},
    {"pk": "user#1", "sk": "order#2", "status": "sent", "at": "2024-03-01T10:00:00Z"},
    {"pk": "user#2", "sk": "profile", "plan": "free", "name": "Bob"},
    {"pk": "user#2", "sk": "order#3", "status": "open", "at": 1709460000}]') AS item;

SELECT wide.create_view('by_plan', 'items', $$attrs->>'plan' AS plan$$);
SELECT wide.create_view('open_orders', 'items', $$attrs->>'status' AS status$$,
                        $$wide.instant(attrs->'at') AS at DESC$$, '{}', $$attrs->>'status' = 'open'$$);
SET timezone = 'UTC';
SET datestyle = 'ISO';
SELECT * FROM by_plan ORDER BY plan;
SELECT * FROM open_orders WHERE status = 'open';
SELECT name, partition_key, clustering_key, columns, filter FROM wide.views ORDER BY name::text;

EXPLAIN (COSTS OFF) SELECT pk, attrs->>'name' FROM items WHERE attrs->>'plan' = 'pro';
SELECT pk, attrs->>'name' FROM items WHERE attrs->>'plan' = 'pro';

-- A view costs a write only for the items that it holds: one to enter or leave, two to move.
CREATE VIEW costs AS SELECT name, writes, bytes = wide.size(name) AS sized FROM wide.views ORDER BY name::text;
BEGIN;
TABLE costs;
SELECT wide.put('items', '{"pk": "user#1", "sk": "note#1", "text": "in neither"}');
TABLE costs;
SELECT wide.put('items', '{"pk": "user#2", "sk": "profile", "plan": "pro"}');
TABLE costs;
SELECT wide.put('items', '{"pk": "user#1", "sk": "order#1", "gift": true}');
TABLE costs;
SELECT wide.put('items', '{"pk": "user#1", "sk": "order#1", "status": "sent"}');
TABLE costs;
COMMIT;
SELECT * FROM by_plan WHERE plan = 'pro';
SELECT * FROM open_orders;

-- A value on which a view's expression fails is refused, as it is by an index.
SELECT wide.put('items', '{"pk": "user#3", "sk": "order#4", "status": "open", "at": "soon"}');
SELECT * FROM items WHERE pk = 'user#3';
SELECT wide.verify(name) FROM wide.views;
