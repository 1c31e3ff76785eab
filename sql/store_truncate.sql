-- Truncating stores, as a cleaner of test databases does, never parts a view from its source.
CREATE FOREIGN TABLE t (k int, v int) SERVER wide OPTIONS (partition_key 'k');
CREATE TABLE plain (id int PRIMARY KEY, v int);
INSERT INTO t SELECT i, i % 2 FROM generate_series(1, 10) i;
SELECT wide.create_view('by_v', 't', 'v');
SELECT wide.flush('by_v');
INSERT INTO t VALUES (11, 1);
INSERT INTO plain SELECT i, i % 2 FROM generate_series(1, 5) i;
SELECT wide.create_view('manual', 't', 'v', refresh => 'manual'),
       wide.denormalize('copy', 'SELECT v, id FROM plain', 'v', 'id');

-- The counts after the statements, and after one more row in each table.
CREATE FUNCTION after(statements text, OUT t int, OUT by_v int, OUT manual int, OUT plain int, OUT copy int,
                      OUT faults int)
LANGUAGE plpgsql SET client_min_messages = error AS $$
BEGIN
    EXECUTE statements;
    INSERT INTO public.t VALUES (100, 1);
    INSERT INTO public.plain VALUES (100, 1);
    SELECT (SELECT count(*) FROM public.t), (SELECT count(*) FROM public.by_v), (SELECT count(*) FROM public.manual),
           (SELECT count(*) FROM public.plain), (SELECT count(*) FROM public.copy),
           (SELECT count(*) FROM unnest('{t, by_v, copy}'::regclass[]) name, wide.verify(name))
    INTO t, by_v, manual, plain, copy, faults;
    RAISE no_data_found;
EXCEPTION WHEN no_data_found THEN
END
$$;

SELECT (after(statements)).*, statements FROM unnest(ARRAY[
    'SELECT',
    'TRUNCATE t_store',
    'TRUNCATE t, t_store',
    'TRUNCATE by_v_store, t',
    'TRUNCATE by_v_store, copy_store, manual_store',
    'TRUNCATE by_v_store; INSERT INTO t VALUES (12, 0); TRUNCATE by_v_store',
    'TRUNCATE by_v_store, copy_store, manual_store, plain, t_store',
    'TRUNCATE t_store, plain, manual_store, copy_store, by_v_store CASCADE',
    'TRUNCATE by_v_store; TRUNCATE copy_store; TRUNCATE plain; TRUNCATE t_store',
    'TRUNCATE t_store; TRUNCATE plain; TRUNCATE copy_store; TRUNCATE by_v_store',
    'ALTER TABLE plain DISABLE TRIGGER ALL; TRUNCATE copy_store, plain; ALTER TABLE plain ENABLE TRIGGER ALL'
]) statements;

-- The rows that a store keeps are as durable as before.
TRUNCATE by_v_store;
\c
VACUUM (FREEZE) by_v_store;
SELECT count(*) FROM by_v;

BEGIN;
DECLARE reading CURSOR FOR SELECT * FROM by_v;
TRUNCATE t_store;
ROLLBACK;
BEGIN;
DECLARE reading CURSOR FOR SELECT FROM t_store;
MOVE reading;
TRUNCATE t;
ROLLBACK;

SELECT format('TRUNCATE %s', string_agg(quote_ident(tablename), ', ' ORDER BY tablename))
FROM pg_tables WHERE schemaname = 'public' \gexec
SELECT * FROM after('SELECT');

-- A feed hears of it, and loses no change with its own store, nor the expiries that are to come.
\i sql/include/feed.sql
CREATE FOREIGN TABLE fed (k int) SERVER wide OPTIONS (partition_key 'k');
SELECT wide.create_feed('f', 'fed');
INSERT INTO fed VALUES (1);
SELECT op, key FROM news();
INSERT INTO fed VALUES (2);
TRUNCATE f_feed_store, fed_store;
SELECT wide.put('fed', '{"k": 3}', ttl => '0.2 s');
TRUNCATE f_feed_store;
CALL await('expiries() = 1');
SELECT op, key FROM news();
