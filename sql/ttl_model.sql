-- Random writes with TTLs and write times, against a model that keeps one row for each cell.
\set seed 0.4
SELECT :seed AS seed, setseed(:seed);

CREATE FOREIGN TABLE t (p int, c int, v int, w int, s int OPTIONS (static 'true')) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c', default_ttl '5 hours');

-- Beside v and w a row has the cells marker and deleted. Statics are in row 0.
CREATE TABLE cells (p int, c int, col text, val int, at timestamptz, expiry timestamptz,
                    PRIMARY KEY (p, c, col));

CREATE FUNCTION model_now() RETURNS timestamptz STABLE
    RETURN statement_timestamp() + current_setting('wide.clock_offset')::interval;
CREATE VIEW live AS SELECT * FROM cells WHERE val IS NOT NULL AND expiry > model_now();
CREATE VIEW model_rows AS SELECT p, c, max(at) AS at, max(expiry) AS expiry FROM live WHERE c > 0 GROUP BY p, c;

CREATE PROCEDURE write_cell(p_ int, c_ int, col_ text, val_ int, at_ timestamptz, expiry_ timestamptz)
BEGIN ATOMIC
    INSERT INTO cells SELECT p_, c_, col_, val_, at_, expiry_
    WHERE NOT EXISTS (SELECT FROM cells WHERE (p, c, col) = (p_, c_, 'deleted') AND at > at_)
    ON CONFLICT (p, c, col) DO UPDATE SET val = val_, at = at_, expiry = expiry_ WHERE cells.at <= at_;
END;

-- Maintenance may purge what is dead, and then it no longer hides a back-dated write.
-- So a write is never dated before a dead cell that has been through maintenance.
CREATE TABLE floors (p int, c int, at timestamptz);
CREATE PROCEDURE raise_floors() BEGIN ATOMIC
    INSERT INTO floors SELECT p, c, at FROM cells WHERE val IS NULL OR expiry <= clock_timestamp();
END;

CREATE FUNCTION pick(n int) RETURNS int VOLATILE RETURN floor(random() * n);
CREATE SEQUENCE ticks;

-- Partitions 1 and 2 get explicit times, out of order and often equal; 3 gets the clock's.
CREATE PROCEDURE step() LANGUAGE plpgsql AS $$
DECLARE
    p_ int := 1 + pick(3);
    c_ int := 1 + pick(6);
    action int := pick(20);
    ttl interval := ('{NULL, NULL, 0, 1 us, 1 hour, 3 hours, 7 hours}'::interval[])[1 + pick(7)];
    tick bigint := nextval('ticks');
    dated timestamptz := greatest(timestamptz '2001-01-01 UTC' + (tick / 20 - pick(4)) * interval '1 min',
                                  (SELECT max(at) FROM floors WHERE p = p_ AND c IN (c_, 0)));
    given timestamptz := CASE WHEN p_ < 3 THEN dated END;
    at_ timestamptz := coalesce(given, timestamptz '2020-01-01 UTC' + tick * interval '1 s');
    expiry_ timestamptz := CASE ttl WHEN '0' THEN 'infinity' ELSE model_now() + ttl END;
    row_expiry timestamptz := (SELECT expiry FROM model_rows WHERE (p, c) = (p_, c_));
    key text := format('p = %s AND c = %s', p_, c_);
    col_ text := (ARRAY['v', 'w'])[1 + pick(2)];
    val_ int := nullif(pick(5), 0) * tick;
    item jsonb := jsonb_build_object(col_, val_);
BEGIN
    IF action < 11 THEN
        item := item || CASE pick(4) WHEN 0 THEN jsonb_build_object('v', tick, 'w', tick)
                                     WHEN 1 THEN jsonb_build_object('s', val_) ELSE '{}' END;
        PERFORM wide.put('t', item || jsonb_build_object('p', p_, 'c', c_), ttl, given,
                         if_not_exists => action = 0, replace => action = 1);
        IF action = 0 AND row_expiry IS NOT NULL THEN
            RETURN;
        END IF;
        item := CASE action WHEN 1 THEN jsonb '{"v": null, "w": null}' ELSE '{}' END || item || '{"marker": 1}';
        FOR col_, val_ IN SELECT * FROM jsonb_each_text(item) LOOP
            CALL write_cell(p_, CASE col_ WHEN 's' THEN 0 ELSE c_ END, col_, val_, at_,
                            coalesce(expiry_, model_now() + '5 hours'));
        END LOOP;
    ELSIF action < 16 THEN
        PERFORM wide.batch(ARRAY[format('UPDATE t SET %I = %L WHERE %s', col_, val_, key)], ttl, given);
        IF row_expiry IS NOT NULL THEN
            CALL write_cell(p_, c_, col_, val_, at_, coalesce(expiry_, row_expiry));
            -- Nulling the cell that the row lived by does not end it: the marker takes over.
            INSERT INTO cells SELECT p_, c_, 'marker', 1, at_, coalesce(expiry_, row_expiry)
            WHERE NOT EXISTS (SELECT FROM model_rows WHERE (p, c) = (p_, c_)
                                                       AND (ttl IS NOT NULL OR expiry >= row_expiry))
            ON CONFLICT (p, c, col) DO UPDATE SET expiry = excluded.expiry;
        END IF;
    ELSIF action < 19 THEN
        PERFORM wide.batch(ARRAY['DELETE FROM t WHERE ' || key], writetime => given);
        IF row_expiry IS NOT NULL THEN
            CALL write_cell(p_, c_, 'deleted', NULL, at_, 'infinity');
            DELETE FROM cells WHERE (p, c) = (p_, c_) AND col <> 'deleted' AND at <= at_;
        END IF;
    ELSE
        PERFORM wide.apply_ttl('t', '2 hours', key, 'statement_timestamp()', overwrite => col_ = 'v');
        UPDATE live SET expiry = least(CASE col_ WHEN 'w' THEN expiry END, model_now() + '2 hours')
        WHERE (p, c) = (p_, c_) AND (col_ = 'v' OR row_expiry = 'infinity');
    END IF;
END $$;

-- The clock's times can be compared only in their order, which the values show.
CREATE FUNCTION shown(val int, at timestamptz, expiry timestamptz) RETURNS text STABLE
    RETURN CASE WHEN val IS NOT NULL THEN
        (val, least(at, '2020-01-01 UTC'), coalesce(expiry, 'infinity'))::text END;
CREATE FUNCTION cell(r t, col text) RETURNS text STABLE
    RETURN shown((to_jsonb(r)->>col)::int, wide.writetime(r, col), model_now() + wide.ttl(r, col));
CREATE FUNCTION cell(p_ int, c_ int, col_ text) RETURNS text STABLE
    RETURN (SELECT shown(val, at, expiry) FROM live WHERE (p, c, col) = (p_, c_, col_));
CREATE VIEW stored AS
SELECT p, c, shown(0, wide.writetime(t), model_now() + wide.ttl(t)) AS row,
       cell(t, 'v') AS v, cell(t, 'w') AS w, cell(t, 's') AS s FROM t;
CREATE VIEW modelled AS
SELECT p, c, shown(0, at, expiry) AS row,
       cell(p, c, 'v') AS v, cell(p, c, 'w') AS w, cell(p, 0, 's') AS s FROM model_rows;

CREATE TABLE checks (stage text, compared int, differences text);
CREATE PROCEDURE compare(stage text) LANGUAGE plpgsql AS $$
DECLARE
    ahead text;
BEGIN
    FOREACH ahead IN ARRAY '{1 hour, 4 hours, 8 hours, 0}'::text[] LOOP
        PERFORM set_config('wide.clock_offset', ahead, false);
        INSERT INTO checks
        SELECT stage, count(*), string_agg(format('%s ahead: %s, not %s', ahead, got, wanted), E'\n')
                                FILTER (WHERE got IS DISTINCT FROM wanted)
        FROM stored got FULL JOIN (SELECT * FROM modelled OFFSET 0) wanted USING (p, c);
    END LOOP;
END $$;

-- Each line is a statement of its own, so that what had a microsecond to live expires.
SET timezone = 'UTC';
SET wide.joins = 'any';
\set ECHO none
SELECT statement FROM generate_series(1, 40) AS round, LATERAL (VALUES
    (1, 'DO $$ BEGIN FOR i IN 1..25 LOOP CALL step(); END LOOP; END $$'),
    (2, 'DO $$ BEGIN FOR i IN 1..25 LOOP CALL step(); END LOOP; END $$'),
    (3, $$CALL compare('memtable')$$),
    (4, CASE WHEN round % 2 = 0 THEN
            $$DO 'BEGIN PERFORM wide.flush(''t''); CALL raise_floors(); CALL compare(''flushed''); END'$$ END),
    (5, CASE WHEN round % 8 = 0 THEN
            $$DO 'BEGIN PERFORM wide.compact(''t''); CALL raise_floors(); CALL compare(''compacted''); END'$$ END)
) AS v (n, statement) ORDER BY round, n \gexec
\set ECHO all

SELECT stage, sum(compared) AS rows_compared, min(differences) AS first_difference
FROM checks GROUP BY stage ORDER BY stage;
