\echo Use "CREATE EXTENSION wide_fdw" to load this file. \quit

-- The script makes the schema, so that it belongs to the extension and goes
-- with it. A schema of this name that someone else made first is an error.
-- Names are created in pg_catalog unless they are qualified: qualify them all.
CREATE SCHEMA wide;
COMMENT ON SCHEMA wide IS 'functions, types and views of wide_fdw';
GRANT USAGE ON SCHEMA wide TO PUBLIC;

-- Types that Cassandra has and PostgreSQL lacks, and the token of a partition key.

CREATE FUNCTION wide.token(VARIADIC "any") RETURNS bigint
    AS 'MODULE_PATHNAME', 'wide_token' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.token("any") IS 'Cassandra''s Murmur3 token of a partition key';

CREATE DOMAIN wide.counter AS bigint;
COMMENT ON DOMAIN wide.counter IS 'a count that is changed by adding to it, as CQL''s counter';

CREATE DOMAIN wide.tinyint AS smallint CONSTRAINT one_byte CHECK (VALUE BETWEEN -128 AND 127);
COMMENT ON DOMAIN wide.tinyint IS 'a one-byte integer, with the token of CQL''s tinyint';
COMMENT ON CONSTRAINT one_byte ON DOMAIN wide.tinyint IS 'from -128 to 127';

-- NaN and the infinities have no scale.
CREATE DOMAIN wide.varint AS numeric
    CONSTRAINT whole_number CHECK (VALUE IS NULL OR min_scale(VALUE) IS NOT DISTINCT FROM 0);
COMMENT ON DOMAIN wide.varint IS 'a whole number of any size, with the token of CQL''s varint';
COMMENT ON CONSTRAINT whole_number ON DOMAIN wide.varint IS 'finite, with no fraction';

CREATE TYPE wide.timeuuid;

CREATE FUNCTION wide.timeuuid_in(cstring) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_timeuuid_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_in(cstring) IS 'I/O';

CREATE FUNCTION wide.timeuuid_out(wide.timeuuid) RETURNS cstring
    AS 'uuid_out' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_out(wide.timeuuid) IS 'I/O';

CREATE FUNCTION wide.timeuuid_recv(internal) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_timeuuid_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_recv(internal) IS 'I/O';

CREATE FUNCTION wide.timeuuid_send(wide.timeuuid) RETURNS bytea
    AS 'uuid_send' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_send(wide.timeuuid) IS 'I/O';

CREATE TYPE wide.timeuuid (
    INPUT = wide.timeuuid_in, OUTPUT = wide.timeuuid_out,
    RECEIVE = wide.timeuuid_recv, SEND = wide.timeuuid_send, LIKE = uuid
);
COMMENT ON TYPE wide.timeuuid IS 'a version 1 uuid that sorts by its time, as in Cassandra';

CREATE FUNCTION wide.timeuuid(uuid) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_timeuuid_from_uuid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid(uuid) IS 'convert a version 1 uuid to timeuuid';

-- Neither cast is implicit, or a comparison with a uuid would quietly take one of two orders.
CREATE CAST (uuid AS wide.timeuuid) WITH FUNCTION wide.timeuuid(uuid) AS ASSIGNMENT;
COMMENT ON CAST (uuid AS wide.timeuuid) IS 'refuses a uuid that is not of version 1';
CREATE CAST (wide.timeuuid AS uuid) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (wide.timeuuid AS uuid) IS 'the same bytes, in the order of uuid';

CREATE FUNCTION wide.gen_timeuuid() RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_gen_timeuuid' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.gen_timeuuid() IS 'a new timeuuid of the present time';

CREATE FUNCTION wide.gen_timeuuid(ts timestamptz) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_gen_timeuuid_at' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.gen_timeuuid(timestamptz) IS 'a new timeuuid of the given time';

CREATE FUNCTION wide.min_timeuuid(ts timestamptz) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_min_timeuuid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.min_timeuuid(timestamptz) IS 'the least timeuuid of a millisecond';

CREATE FUNCTION wide.max_timeuuid(ts timestamptz) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_max_timeuuid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.max_timeuuid(timestamptz) IS 'the greatest timeuuid of a millisecond';

CREATE FUNCTION wide.timeuuid_time(id wide.timeuuid) RETURNS timestamptz
    AS 'MODULE_PATHNAME', 'wide_timeuuid_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_time(wide.timeuuid) IS 'the time that a timeuuid holds';

-- How timeuuids compare. The operators, min and max are in pg_catalog, the one schema that
-- every search_path holds.

CREATE FUNCTION wide.timeuuid_eq(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'uuid_eq' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_eq(wide.timeuuid, wide.timeuuid)
    IS 'implementation of = operator';

CREATE FUNCTION wide.timeuuid_ne(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'uuid_ne' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_ne(wide.timeuuid, wide.timeuuid)
    IS 'implementation of <> operator';

CREATE FUNCTION wide.timeuuid_lt(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_timeuuid_lt' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_lt(wide.timeuuid, wide.timeuuid)
    IS 'implementation of < operator';

CREATE FUNCTION wide.timeuuid_le(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_timeuuid_le' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_le(wide.timeuuid, wide.timeuuid)
    IS 'implementation of <= operator';

CREATE FUNCTION wide.timeuuid_ge(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_timeuuid_ge' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_ge(wide.timeuuid, wide.timeuuid)
    IS 'implementation of >= operator';

CREATE FUNCTION wide.timeuuid_gt(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_timeuuid_gt' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_gt(wide.timeuuid, wide.timeuuid)
    IS 'implementation of > operator';

CREATE OPERATOR pg_catalog.= (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_eq,
    COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR pg_catalog.= (wide.timeuuid, wide.timeuuid) IS 'equal';

CREATE OPERATOR pg_catalog.<> (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_ne,
    COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR pg_catalog.<> (wide.timeuuid, wide.timeuuid) IS 'not equal';

CREATE OPERATOR pg_catalog.< (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_lt,
    COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR pg_catalog.< (wide.timeuuid, wide.timeuuid) IS 'earlier';

CREATE OPERATOR pg_catalog.<= (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_le,
    COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR pg_catalog.<= (wide.timeuuid, wide.timeuuid) IS 'earlier or equal';

CREATE OPERATOR pg_catalog.>= (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_ge,
    COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR pg_catalog.>= (wide.timeuuid, wide.timeuuid) IS 'later or equal';

CREATE OPERATOR pg_catalog.> (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_gt,
    COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR pg_catalog.> (wide.timeuuid, wide.timeuuid) IS 'later';

CREATE FUNCTION wide.timeuuid_cmp(wide.timeuuid, wide.timeuuid) RETURNS integer
    AS 'MODULE_PATHNAME', 'wide_timeuuid_cmp' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_cmp(wide.timeuuid, wide.timeuuid) IS 'less-equal-greater';

CREATE FUNCTION wide.timeuuid_hash(wide.timeuuid) RETURNS integer
    AS 'uuid_hash' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_hash(wide.timeuuid) IS 'hash';

CREATE FUNCTION wide.timeuuid_hash_extended(wide.timeuuid, bigint) RETURNS bigint
    AS 'uuid_hash_extended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_hash_extended(wide.timeuuid, bigint) IS 'hash';

CREATE OPERATOR CLASS wide.timeuuid_ops DEFAULT FOR TYPE wide.timeuuid USING btree AS
    OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
    FUNCTION 1 wide.timeuuid_cmp(wide.timeuuid, wide.timeuuid),
    FUNCTION 4 btequalimage(oid);
COMMENT ON OPERATOR CLASS wide.timeuuid_ops USING btree IS 'timeuuids in the order of their times';
COMMENT ON OPERATOR FAMILY wide.timeuuid_ops USING btree IS 'timeuuids in the order of their times';

CREATE OPERATOR CLASS wide.timeuuid_ops DEFAULT FOR TYPE wide.timeuuid USING hash AS
    OPERATOR 1 =,
    FUNCTION 1 wide.timeuuid_hash(wide.timeuuid),
    FUNCTION 2 wide.timeuuid_hash_extended(wide.timeuuid, bigint);
COMMENT ON OPERATOR CLASS wide.timeuuid_ops USING hash IS 'timeuuids by their bytes';
COMMENT ON OPERATOR FAMILY wide.timeuuid_ops USING hash IS 'timeuuids by their bytes';

CREATE FUNCTION wide.timeuuid_smaller(wide.timeuuid, wide.timeuuid) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_timeuuid_smaller' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_smaller(wide.timeuuid, wide.timeuuid) IS 'smaller of two';

CREATE AGGREGATE pg_catalog.min(wide.timeuuid) (
    SFUNC = wide.timeuuid_smaller, COMBINEFUNC = wide.timeuuid_smaller, STYPE = wide.timeuuid,
    SORTOP = <, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pg_catalog.min(wide.timeuuid) IS 'the earliest of the timeuuids';

CREATE FUNCTION wide.timeuuid_larger(wide.timeuuid, wide.timeuuid) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_timeuuid_larger' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_larger(wide.timeuuid, wide.timeuuid) IS 'larger of two';

CREATE AGGREGATE pg_catalog.max(wide.timeuuid) (
    SFUNC = wide.timeuuid_larger, COMBINEFUNC = wide.timeuuid_larger, STYPE = wide.timeuuid,
    SORTOP = >, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pg_catalog.max(wide.timeuuid) IS 'the latest of the timeuuids';

CREATE FUNCTION wide.fdw_handler() RETURNS fdw_handler
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_fdw_handler';
COMMENT ON FUNCTION wide.fdw_handler() IS 'handler of the wrapper wide_fdw';

CREATE FUNCTION wide.fdw_validator(text[], oid) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_fdw_validator';
COMMENT ON FUNCTION wide.fdw_validator(text[], oid) IS 'checks the options of wide tables';

CREATE FOREIGN DATA WRAPPER wide_fdw HANDLER wide.fdw_handler VALIDATOR wide.fdw_validator;
COMMENT ON FOREIGN DATA WRAPPER wide_fdw IS 'wide-column tables stored in this database';

CREATE SERVER wide FOREIGN DATA WRAPPER wide_fdw;
COMMENT ON SERVER wide IS 'the server of all wide tables';
GRANT USAGE ON FOREIGN SERVER wide TO PUBLIC;

CREATE FUNCTION wide.store_handler(internal) RETURNS table_am_handler
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_store_handler';
COMMENT ON FUNCTION wide.store_handler(internal) IS 'handler of the access method wide_store';

CREATE ACCESS METHOD wide_store TYPE TABLE HANDLER wide.store_handler;
COMMENT ON ACCESS METHOD wide_store IS 'holds the rows of a wide table';

-- PostgreSQL checks nothing of a foreign table, and knows nothing of its store.
-- Triggers fire in the order of their names, so these come before those of views.
CREATE FUNCTION wide._ddl_event() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_ddl_event';
COMMENT ON FUNCTION wide._ddl_event IS 'internal: keeps wide tables and their stores in step with DDL';

-- ALTER INDEX can rename any relation, and ALTER VIEW or ALTER TYPE any column.
CREATE EVENT TRIGGER wide_ddl_start ON ddl_command_start
    WHEN TAG IN ('ALTER FOREIGN TABLE', 'ALTER TABLE', 'ALTER INDEX', 'ALTER VIEW',
                 'ALTER MATERIALIZED VIEW', 'ALTER TYPE')
    EXECUTE FUNCTION wide._ddl_event();
COMMENT ON EVENT TRIGGER wide_ddl_start IS 'notes how wide tables are before an ALTER, and protects stores';
ALTER EVENT TRIGGER wide_ddl_start ENABLE ALWAYS;

CREATE EVENT TRIGGER wide_ddl_end ON ddl_command_end
    WHEN TAG IN ('ALTER FOREIGN TABLE', 'ALTER TABLE', 'ALTER INDEX', 'ALTER VIEW',
                 'ALTER MATERIALIZED VIEW', 'ALTER TYPE', 'ALTER DOMAIN',
                 'CREATE FOREIGN TABLE', 'CREATE TABLE')
    EXECUTE FUNCTION wide._ddl_event();
COMMENT ON EVENT TRIGGER wide_ddl_end IS 'keeps stores and stored rows in step with their wide tables';
ALTER EVENT TRIGGER wide_ddl_end ENABLE ALWAYS;

CREATE EVENT TRIGGER wide_ddl_drop ON sql_drop EXECUTE FUNCTION wide._ddl_event();
COMMENT ON EVENT TRIGGER wide_ddl_drop IS 'drops the option ttl_column when a cascade takes its column';
ALTER EVENT TRIGGER wide_ddl_drop ENABLE ALWAYS;

CREATE FUNCTION wide._before_clean() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_before_clean';
COMMENT ON FUNCTION wide._before_clean IS 'internal: lets a restore drop a store that went with its table';

CREATE EVENT TRIGGER wide_before_clean ON ddl_command_start
    WHEN TAG IN ('DROP TABLE', 'DROP FOREIGN TABLE', 'DROP VIEW')
    EXECUTE FUNCTION wide._before_clean();
ALTER EVENT TRIGGER wide_before_clean ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER wide_before_clean IS 'lets a restore drop a store that went with its table';

-- Items, batches, counters, TTLs and write times. All run with the caller's privileges.

CREATE FUNCTION wide.put(tbl regclass, item jsonb, ttl interval = NULL, writetime timestamptz = NULL,
                         if_not_exists boolean = false, replace boolean = false) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_put' LANGUAGE c;
COMMENT ON FUNCTION wide.put IS 'insert a JSON object as a row of a wide table';

CREATE FUNCTION wide.batch(statements text[], ttl interval = NULL, writetime timestamptz = NULL)
    RETURNS bigint AS 'MODULE_PATHNAME', 'wide_batch' LANGUAGE c;
COMMENT ON FUNCTION wide.batch IS 'run INSERT, UPDATE and DELETE statements, all or none';

CREATE FUNCTION wide.increment(tbl regclass, key jsonb, col text, delta bigint = 1) RETURNS bigint
    AS 'MODULE_PATHNAME', 'wide_increment' LANGUAGE c;
COMMENT ON FUNCTION wide.increment IS 'add to a counter, creating its row if need be';

CREATE FUNCTION wide.using_ttl(ttl interval) RETURNS void
    AS 'MODULE_PATHNAME', 'wide_using_ttl' LANGUAGE c;
COMMENT ON FUNCTION wide.using_ttl IS 'set the TTL of writes for the rest of the transaction';

CREATE FUNCTION wide.ttl(rec record, col text = NULL) RETURNS interval
    AS 'MODULE_PATHNAME', 'wide_ttl' LANGUAGE c STABLE PARALLEL RESTRICTED COST 500;
COMMENT ON FUNCTION wide.ttl IS 'the time that a row or one of its columns has left, or NULL';

CREATE FUNCTION wide.writetime(rec record, col text = NULL) RETURNS timestamptz
    AS 'MODULE_PATHNAME', 'wide_writetime' LANGUAGE c STABLE PARALLEL RESTRICTED COST 500;
COMMENT ON FUNCTION wide.writetime IS 'when a row or one of its columns was written';

-- Reading the whole table is its job, so the guard stands aside.
CREATE FUNCTION wide.apply_ttl(tbl regclass, ttl interval, filter text = NULL, since text = NULL,
                               overwrite boolean = false, dry_run boolean = false) RETURNS bigint
    AS 'MODULE_PATHNAME', 'wide_apply_ttl' LANGUAGE c
    SET wide.allow_filtering = on SET wide.joins = 'any';
COMMENT ON FUNCTION wide.apply_ttl IS 'give an expiry to stored rows, keeping their write times';

CREATE FUNCTION wide.instant(value jsonb) RETURNS timestamptz
    AS 'MODULE_PATHNAME', 'wide_instant' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.instant IS 'the time in a JSON value: ISO 8601 or epoch seconds';

CREATE FUNCTION wide.flush(tbl regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_flush_table';
COMMENT ON FUNCTION wide.flush(regclass) IS 'writes a wide table''s memtable out as a run';

CREATE FUNCTION wide.compact(tbl regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_compact_table';
COMMENT ON FUNCTION wide.compact(regclass) IS 'merges all of a wide table, and gives back free space';

CREATE FUNCTION wide.size(tbl regclass) RETURNS bigint
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_size';
COMMENT ON FUNCTION wide.size(regclass) IS 'bytes that a wide table takes on disk';

CREATE FUNCTION wide.runs(tbl regclass)
    RETURNS TABLE (id bigint, kind text, tier bigint, bytes bigint, records bigint,
                   tombstones bigint, partitions bigint, min_token bigint, max_token bigint,
                   frozen bool, first_expiry timestamptz, last_expiry timestamptz)
    LANGUAGE c STRICT ROWS 20 AS 'MODULE_PATHNAME', 'wide_runs';
COMMENT ON FUNCTION wide.runs(regclass) IS 'the logs and runs of a wide table, newest first';

CREATE FUNCTION wide.verify(tbl regclass) RETURNS SETOF text
    LANGUAGE c STRICT ROWS 1 AS 'MODULE_PATHNAME', 'wide_verify';
COMMENT ON FUNCTION wide.verify(regclass) IS 'each fault in a wide table''s storage; none when it is sound';

CREATE FUNCTION wide.get_stats()
    RETURNS TABLE (shared_bytes bigint, used_bytes bigint, memtables int, evictions bigint, workers int)
    LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'wide_get_stats';
COMMENT ON FUNCTION wide.get_stats() IS 'the row of wide.stats';

CREATE VIEW wide.stats AS SELECT * FROM wide.get_stats();
COMMENT ON VIEW wide.stats IS 'how full the server''s memory for memtables is, and how many workers run';

CREATE FUNCTION wide.get_progress()
    RETURNS TABLE (pid int, name regclass, job text, started timestamptz,
                   done bigint, total bigint, unit text)
    LANGUAGE c ROWS 4 AS 'MODULE_PATHNAME', 'wide_get_progress';
COMMENT ON FUNCTION wide.get_progress() IS 'the rows of wide.progress';

CREATE VIEW wide.progress AS
    SELECT *, round(100.0 * least(done, total) / nullif(total, 0), 1) AS percent
    FROM wide.get_progress();
COMMENT ON VIEW wide.progress IS 'the flushes, compactions and builds under way in this database';

GRANT SELECT ON wide.stats, wide.progress TO PUBLIC;

CREATE FUNCTION wide._table_state(tbl regclass)
    RETURNS TABLE (store regclass, bytes bigint, runs bigint, estimated_rows bigint,
                   tombstones bigint, compaction_behind bool, first_expiry timestamptz)
    LANGUAGE c STRICT ROWS 1 AS 'MODULE_PATHNAME', 'wide_table_state';
COMMENT ON FUNCTION wide._table_state IS 'internal: what wide.tables shows of a store';

CREATE VIEW wide.tables AS
SELECT t.ftrelid::regclass AS name,
       options.value->>'partition_key' AS partition_key,
       options.value->>'clustering_key' AS clustering_key,
       state.store, state.bytes, state.runs, state.estimated_rows, state.tombstones,
       state.compaction_behind,
       ttl.default_ttl IS NOT NULL OR options.value ? 'ttl_column'
           OR state.first_expiry IS NOT NULL AS expires,
       ttl.default_ttl,
       options.value->>'ttl_column' AS ttl_column,
       state.first_expiry
FROM pg_foreign_table AS t
CROSS JOIN LATERAL wide._table_state(t.ftrelid) AS state
CROSS JOIN LATERAL (SELECT jsonb_object_agg(option_name, option_value)
                    FROM pg_options_to_table(t.ftoptions)) AS options (value)
CROSS JOIN LATERAL (SELECT nullif((options.value->>'default_ttl')::interval, '0')) AS ttl (default_ttl);
COMMENT ON VIEW wide.tables IS 'each wide table that the caller owns or may read: its keys, storage and expiry';
GRANT SELECT ON wide.tables TO PUBLIC;

-- Views of wide tables. src/view/view.h tells how one is defined.
--
-- A view's name and expressions are looked up under the caller's search_path,
-- and a procedure with a SET clause cannot commit. So some of these have no
-- such clause, and qualify every name and operator instead.

CREATE FUNCTION wide._view_names(name text, OUT schema text, OUT view text, OUT source text)
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_view_names';
COMMENT ON FUNCTION wide._view_names IS 'internal: where a new view and its source go';

CREATE FUNCTION wide._view_spec(
    base regclass, partition_key text, clustering_key text, columns text[], filter text,
    OUT query text, OUT partition_columns text, OUT clustering_columns text, OUT owner regrole)
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_view_spec';
COMMENT ON FUNCTION wide._view_spec IS 'internal: the query and the key of a new view';

CREATE FUNCTION wide._one_select(query text) RETURNS text
    LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'wide_sql_one_select';
COMMENT ON FUNCTION wide._one_select IS 'internal: the query, if it is one SELECT';

CREATE FUNCTION wide._view_source(tbl regclass) RETURNS regclass
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'wide_sql_view_source';
COMMENT ON FUNCTION wide._view_source IS 'internal: the ordinary view that defines a wide one';

CREATE FUNCTION wide._view_info(
    tbl regclass, OUT base regclass, OUT filter text, OUT manual bool, OUT all_columns bool,
    OUT ready bool, OUT refreshed timestamptz)
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'wide_sql_view_info';
COMMENT ON FUNCTION wide._view_info IS 'internal: what wide.views shows of a definition';

CREATE FUNCTION wide._check_view(tbl regclass) RETURNS void
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'wide_sql_check_view';
COMMENT ON FUNCTION wide._check_view IS 'internal: fails unless given a view that the caller owns';

CREATE FUNCTION wide._check_can_commit() RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_check_can_commit';
COMMENT ON FUNCTION wide._check_can_commit IS 'internal: fails unless the calling procedure may commit';

CREATE FUNCTION wide._build_step(tbl regclass) RETURNS bool
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_build_step';
COMMENT ON FUNCTION wide._build_step IS 'internal: one transaction of a concurrent build';

CREATE FUNCTION wide.refresh_view(tbl regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_refresh_view';
COMMENT ON FUNCTION wide.refresh_view IS 'makes a view equal to its source; readers do not wait';

CREATE FUNCTION wide._create_view_table(
    schema text, view text, source text, partition_key text, clustering_key text, refresh text,
    flag text, owner regrole) RETURNS regclass
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target text := format('%I.%I', schema, view);
    definition regclass := format('%I.%I', schema, source);
    mode text := lower(btrim(refresh));
    columns text;
    options text;
BEGIN
    IF mode IS NULL OR mode NOT IN ('immediate', 'manual') THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('invalid refresh mode %s', coalesce('"' || refresh || '"', 'NULL')),
            HINT = 'Use "immediate" or "manual".';
    END IF;

    SELECT string_agg(format('%I %s%s', attname, format_type(atttypid, atttypmod),
                             ' COLLATE ' || nullif(attcollation, 0)::regcollation),
                      ', ' ORDER BY attnum)
    INTO columns FROM pg_attribute WHERE attrelid = definition AND attnum > 0;

    SELECT string_agg(format('%I %L', name, value), ', ') INTO options
    FROM (VALUES ('partition_key', partition_key), ('clustering_key', clustering_key),
                 ('source', source), ('refresh', mode), (flag, 'true'), ('building', 'filling'))
         AS option (name, value)
    WHERE name IS NOT NULL AND value IS NOT NULL;

    EXECUTE format('CREATE FOREIGN TABLE %s (%s) SERVER wide OPTIONS (%s)', target, columns, options);
    EXECUTE format('COMMENT ON VIEW %s IS %L', definition, 'the definition of a wide view');
    IF pg_get_userbyid(owner) <> current_user AND owner IS NOT NULL THEN
        EXECUTE format('ALTER FOREIGN TABLE %s OWNER TO %s', target, owner);
    END IF;
    RETURN target::regclass;
END
$$;
COMMENT ON FUNCTION wide._create_view_table IS 'internal: makes the empty wide table for a source';

CREATE FUNCTION wide._define_view(
    name text, query text, partition_key text, clustering_key text, refresh text, flag text,
    owner regrole) RETURNS regclass
    LANGUAGE plpgsql AS $$
DECLARE
    names pg_catalog.record := wide._view_names(name);
BEGIN
    -- With security_invoker, no privilege on the source gives any on what it reads.
    EXECUTE pg_catalog.format('CREATE VIEW %I.%I WITH (security_invoker) AS %s',
                              names.schema, names.source, wide._one_select(query));
    RETURN wide._create_view_table(names.schema, names.view, names.source, partition_key,
                                   clustering_key, refresh, flag, owner);
END
$$;
COMMENT ON FUNCTION wide._define_view IS 'internal: makes a source and its unbuilt view';

CREATE FUNCTION wide._create_query_view(
    name text, query text, partition_key text, clustering_key text, refresh text) RETURNS regclass
    RETURN wide._define_view(name, query, partition_key, clustering_key, refresh, 'denormalized', NULL);
COMMENT ON FUNCTION wide._create_query_view IS 'internal: makes an unbuilt view of any query';

CREATE FUNCTION wide._create_table_view(
    name text, base regclass, partition_key text, clustering_key text, columns text[], filter text,
    refresh text) RETURNS regclass
    RETURN (SELECT wide._define_view(name, spec.query, spec.partition_columns, spec.clustering_columns,
                                     refresh, CASE WHEN columns IS NULL THEN 'all_columns' END,
                                     spec.owner)
            FROM wide._view_spec(base, partition_key, clustering_key, columns, filter) AS spec);
COMMENT ON FUNCTION wide._create_table_view IS 'internal: makes an unbuilt view of a wide table';

CREATE FUNCTION wide.create_view(
    name text, base regclass, partition_key text, clustering_key text = NULL,
    columns text[] = NULL, filter text = NULL, refresh text = 'immediate') RETURNS regclass
    LANGUAGE plpgsql AS $$
DECLARE
    view pg_catalog.regclass :=
        wide._create_table_view(name, base, partition_key, clustering_key, columns, filter, refresh);
BEGIN
    PERFORM wide.refresh_view(view);
    RETURN view;
END
$$;
COMMENT ON FUNCTION wide.create_view IS 'makes and fills a copy of a wide table under another key';

CREATE PROCEDURE wide.finish_view(tbl regclass)
    LANGUAGE plpgsql AS $$
BEGIN
    PERFORM wide._check_can_commit();
    LOOP
        COMMIT;
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
        EXIT WHEN wide._build_step(tbl);
    END LOOP;
END
$$;
COMMENT ON PROCEDURE wide.finish_view IS 'finishes an interrupted build of a view, while writers go on';

CREATE PROCEDURE wide.create_view_concurrently(
    name text, base regclass, partition_key text, clustering_key text = NULL,
    columns text[] = NULL, filter text = NULL, refresh text = 'immediate')
    LANGUAGE plpgsql AS $$
DECLARE
    view pg_catalog.regclass :=
        wide._create_table_view(name, base, partition_key, clustering_key, columns, filter, refresh);
BEGIN
    CALL wide.finish_view(view);
END
$$;
COMMENT ON PROCEDURE wide.create_view_concurrently IS 'as wide.create_view, while writers go on';

CREATE FUNCTION wide.drop_view(tbl regclass) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM wide._check_view(tbl);
    EXECUTE format('DROP FOREIGN TABLE %s', tbl);
END
$$;
COMMENT ON FUNCTION wide.drop_view IS 'drops a view of a wide table, or a denormalized one';

CREATE VIEW wide.views AS
SELECT t.ftrelid::regclass AS name,
       info.base,
       wide._view_source(t.ftrelid) AS source,
       options.value->>'partition_key' AS partition_key,
       options.value->>'clustering_key' AS clustering_key,
       CASE WHEN NOT info.all_columns THEN
           ARRAY(SELECT attname::text FROM pg_attribute
                 WHERE attrelid = t.ftrelid AND attnum > 0 ORDER BY attnum)
       END AS columns,
       info.filter,
       CASE WHEN info.manual THEN 'manual' ELSE 'immediate' END AS refresh,
       CASE WHEN info.ready THEN 'ready' ELSE 'building' END AS state,
       pg_relation_size(store.oid) AS bytes,
       pg_stat_get_tuples_inserted(store.oid) + pg_stat_get_xact_tuples_inserted(store.oid) AS writes,
       info.refreshed AS last_refresh
FROM pg_foreign_table AS t
JOIN pg_class AS c ON c.oid = t.ftrelid
CROSS JOIN LATERAL wide._view_info(t.ftrelid) AS info
CROSS JOIN LATERAL (SELECT jsonb_object_agg(option_name, option_value)
                    FROM pg_options_to_table(t.ftoptions)) AS options (value)
LEFT JOIN pg_class AS store
       ON store.relnamespace = c.relnamespace AND store.relname = options.value->>'store'
WHERE info.ready IS NOT NULL;
COMMENT ON VIEW wide.views IS 'each view with its definition, size, writes and last refresh';
GRANT SELECT ON wide.views TO PUBLIC;

-- Triggers of one event fire in the order of their names. These come after those
-- that make and fill a table's store.

CREATE FUNCTION wide._view_event() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_view_event';
COMMENT ON FUNCTION wide._view_event IS 'internal: keeps views whole through DDL';

CREATE EVENT TRIGGER wide_views_start ON ddl_command_start EXECUTE FUNCTION wide._view_event();
COMMENT ON EVENT TRIGGER wide_views_start IS 'keeps a wide view with its source, and with the owner of its base';
ALTER EVENT TRIGGER wide_views_start ENABLE ALWAYS;

CREATE EVENT TRIGGER wide_views_end ON ddl_command_end EXECUTE FUNCTION wide._view_event();
COMMENT ON EVENT TRIGGER wide_views_end IS 'checks new wide views, and gives them the new columns of their base';
ALTER EVENT TRIGGER wide_views_end ENABLE ALWAYS;

CREATE EVENT TRIGGER wide_views_drop ON sql_drop EXECUTE FUNCTION wide._view_event();
COMMENT ON EVENT TRIGGER wide_views_drop IS 'drops a wide view with its source';
ALTER EVENT TRIGGER wide_views_drop ENABLE ALWAYS;

-- Buckets of time, to keep a partition from growing without end.

CREATE FUNCTION wide.bucket(ts timestamptz, width interval) RETURNS timestamptz
    AS 'MODULE_PATHNAME', 'wide_bucket' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.bucket IS 'the start, in UTC, of the bucket that a time is in';

CREATE FUNCTION wide.buckets(first timestamptz, last timestamptz, width interval)
    RETURNS timestamptz[]
    AS 'MODULE_PATHNAME', 'wide_buckets' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.buckets IS 'every bucket from that of one time to that of another';

-- Views of joins of ordinary tables. src/design/README.md says how they are kept right.

CREATE FUNCTION wide._follow_source() RETURNS trigger
    AS 'MODULE_PATHNAME', 'wide_follow_source' LANGUAGE c;
COMMENT ON FUNCTION wide._follow_source IS 'internal: carries changes into a denormalized view';

CREATE FUNCTION wide._followed_tables(source regclass) RETURNS TABLE (tbl regclass, root integer)
    AS 'MODULE_PATHNAME', 'wide_followed_tables' LANGUAGE c STRICT;
COMMENT ON FUNCTION wide._followed_tables IS 'internal: the tables of a denormalized view''s join';

CREATE FUNCTION wide._follow_obstacle(tbl regclass) RETURNS text
    AS 'MODULE_PATHNAME', 'wide_follow_obstacle' LANGUAGE c STRICT;
COMMENT ON FUNCTION wide._follow_obstacle IS 'internal: why triggers cannot follow a table, or NULL';

-- Nothing reads the transition tables. Having one makes PostgreSQL fire BEFORE and AFTER
-- in pairs, even where several foreign keys cascade to the table in one statement.
CREATE FUNCTION wide._follow_tables(copy regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    source regclass := wide._view_source(copy);
    stem text := (SELECT relname FROM pg_class WHERE oid = copy);
    t record;
    trigger_name name;
    attempt integer;
BEGIN
    WHILE octet_length(stem) > 40 LOOP
        stem := left(stem, -1);
    END LOOP;

    FOR t IN
        SELECT DISTINCT f.tbl, f.root, k.*
        FROM wide._followed_tables(source) f,
             (VALUES ('open', 'BEFORE INSERT OR UPDATE OR DELETE', 'FOR EACH STATEMENT'),
                     ('row', 'AFTER INSERT OR UPDATE OR DELETE', 'FOR EACH ROW'),
                     ('insert', 'AFTER INSERT OR TRUNCATE', 'FOR EACH STATEMENT'),
                     ('update', 'AFTER UPDATE', 'REFERENCING OLD TABLE gone FOR EACH STATEMENT'),
                     ('delete', 'AFTER DELETE', 'REFERENCING OLD TABLE gone FOR EACH STATEMENT')
             ) k (suffix, events, level)
        ORDER BY f.tbl, k.suffix
    LOOP
        trigger_name := format('_wide_%s_%s', stem, t.suffix);
        attempt := 1;
        WHILE EXISTS (SELECT FROM pg_trigger WHERE tgrelid = t.tbl AND tgname = trigger_name) LOOP
            attempt := attempt + 1;
            trigger_name := format('_wide_%s%s_%s', stem, attempt, t.suffix);
        END LOOP;

        EXECUTE format('CREATE TRIGGER %I %s ON %s %s WHEN (%L::regclass IS NOT NULL)
                        EXECUTE FUNCTION wide._follow_source(%s)',
                       trigger_name, t.events, t.tbl, t.level, source, t.root);
        EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I', t.tbl, trigger_name);
        EXECUTE format('COMMENT ON TRIGGER %I ON %s IS %L', trigger_name, t.tbl,
                       'keeps a view of wide.denormalize in step');
    END LOOP;
END
$$;
COMMENT ON FUNCTION wide._follow_tables IS 'internal: puts a denormalized view''s triggers on its tables';

-- It has no search_path of its own, because the caller's resolves the name and the query.
CREATE FUNCTION wide.denormalize(name text, query text, partition_key text,
                                 clustering_key text = NULL, refresh text = 'immediate')
RETURNS regclass LANGUAGE plpgsql AS $$
DECLARE
    copy pg_catalog.regclass :=
        wide._create_query_view(name, query, partition_key, clustering_key, refresh);
BEGIN
    IF NOT (wide._view_info(copy)).manual THEN
        PERFORM wide._follow_tables(copy);
    END IF;
    PERFORM wide.refresh_view(copy);
    RETURN copy;
END
$$;
COMMENT ON FUNCTION wide.denormalize IS 'store a query over ordinary tables as a wide table, and keep it in step';

CREATE FUNCTION wide._guard_followed_tables() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t record;
BEGIN
    FOR t IN
        WITH altered AS (
            SELECT objid FROM pg_event_trigger_ddl_commands() WHERE classid = 'pg_class'::regclass
        )
        SELECT g.tgrelid::regclass AS tbl, wide._follow_obstacle(g.tgrelid) AS obstacle,
               bool_or(g.tgenabled IN ('D', 'R')) AS disabled
        FROM (SELECT objid FROM altered
              UNION SELECT inhparent FROM pg_inherits JOIN altered ON inhrelid = objid
              UNION SELECT inhrelid FROM pg_inherits JOIN altered ON inhparent = objid) kin
        JOIN pg_trigger g ON g.tgrelid = kin.objid AND g.tgfoid = 'wide._follow_source'::regproc
        GROUP BY g.tgrelid
    LOOP
        IF t.obstacle IS NOT NULL THEN
            RAISE feature_not_supported USING
                MESSAGE = format('cannot make this change while a denormalized view follows table %s', t.tbl),
                DETAIL = 'The view could not follow it afterwards. ' || t.obstacle,
                HINT = 'Drop the view first; wide.views lists it.';
        ELSIF t.disabled THEN
            RAISE WARNING 'denormalized views do not follow table % while their triggers are disabled', t.tbl
                USING HINT = 'Enable the triggers, then call wide.refresh_view.';
        END IF;
    END LOOP;
END
$$;
COMMENT ON FUNCTION wide._guard_followed_tables IS 'internal: refuses DDL that would hide changes from a denormalized view';

CREATE EVENT TRIGGER wide_guard_followed_tables ON ddl_command_end
    WHEN TAG IN ('ALTER TABLE', 'CREATE TABLE', 'ALTER FOREIGN TABLE', 'CREATE FOREIGN TABLE', 'CREATE SCHEMA')
    EXECUTE FUNCTION wide._guard_followed_tables();
ALTER EVENT TRIGGER wide_guard_followed_tables ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER wide_guard_followed_tables IS 'refuses DDL that would hide changes from a denormalized view';

-- Only a warning, because pg_dump --clean drops every trigger before it drops any table.
CREATE FUNCTION wide._warn_of_dropped_triggers() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    dropped text;
BEGIN
    FOR dropped IN
        SELECT object_identity FROM pg_event_trigger_dropped_objects()
        WHERE original AND object_type = 'trigger' AND starts_with(address_names[3], '_wide_')
    LOOP
        RAISE WARNING 'a denormalized view cannot stay in step without trigger %', dropped
            USING HINT = 'Drop the view and call wide.denormalize again.';
    END LOOP;
END
$$;
COMMENT ON FUNCTION wide._warn_of_dropped_triggers IS 'internal: warns when a denormalized view loses a trigger';

CREATE EVENT TRIGGER wide_warn_of_dropped_triggers ON sql_drop WHEN TAG IN ('DROP TRIGGER')
    EXECUTE FUNCTION wide._warn_of_dropped_triggers();
ALTER EVENT TRIGGER wide_warn_of_dropped_triggers ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER wide_warn_of_dropped_triggers IS 'warns when a denormalized view loses a trigger';

-- From a query to a design.

CREATE FUNCTION wide.advise(query text, name text = NULL,
                            OUT partition_key text, OUT clustering_key text, OUT ddl text,
                            OUT rewritten text, OUT cql text, OUT partition_rows bigint,
                            OUT partition_bytes bigint, OUT notes text[])
    AS 'MODULE_PATHNAME', 'wide_advise' LANGUAGE c STABLE;
COMMENT ON FUNCTION wide.advise IS 'design the wide table that would serve a query over ordinary tables';

-- Seeing skew. Both functions read the whole table, with the caller's privileges.

CREATE FUNCTION wide._partition_columns(tbl regclass) RETURNS name[]
    AS 'MODULE_PATHNAME', 'wide_partition_columns' LANGUAGE c STABLE STRICT;
COMMENT ON FUNCTION wide._partition_columns IS 'internal: the partition key of a wide table';

CREATE FUNCTION wide.partitions(tbl regclass)
    RETURNS TABLE (key jsonb, token bigint, rows bigint, bytes bigint, share float8)
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    columns text;
    fields text;
    sizes text;
BEGIN
    SELECT string_agg(format('t.%I', c), ', ' ORDER BY n), string_agg(format('%L, t.%1$I', c), ', ')
    INTO columns, fields
    FROM unnest(wide._partition_columns(tbl)) WITH ORDINALITY u (c, n);

    SELECT string_agg(format('coalesce(pg_column_size(t.%I), 0)', attname), ' + ') INTO sizes
    FROM pg_attribute WHERE attrelid = tbl AND attnum > 0 AND NOT attisdropped;

    RETURN QUERY EXECUTE format(
        'SELECT jsonb_build_object(%2$s), wide.token(%1$s), count(*), sum(%3$s),
                (count(*) / sum(count(*)) OVER ())::float8
         FROM ONLY %4$s t GROUP BY %1$s ORDER BY 2',
        columns, fields, sizes, tbl);
END
$$;
COMMENT ON FUNCTION wide.partitions IS 'each partition of a wide table, with its size before compression';

-- Every node owns an equal range of tokens, as a balanced ring's do.
CREATE FUNCTION wide.distribution(tbl regclass, nodes integer = 6)
    RETURNS TABLE (node integer, partitions bigint, rows bigint, bytes bigint, bar text)
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    longest_bar CONSTANT integer := 40;
    half_ring CONSTANT numeric := 9223372036854775808;
BEGIN
    IF nodes NOT BETWEEN 1 AND 10000 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'nodes must be between 1 and 10000';
    END IF;

    RETURN QUERY
    SELECT n, count(p.token), coalesce(sum(p.rows), 0)::bigint, coalesce(sum(p.bytes), 0)::bigint,
           repeat('#', coalesce(ceil(longest_bar * sum(p.rows) / max(sum(p.rows)) OVER ()), 0)::integer)
    FROM generate_series(1, nodes) n
    LEFT JOIN wide.partitions(tbl) p ON n = div((p.token + half_ring) * nodes, 2 * half_ring) + 1
    GROUP BY n ORDER BY n;
END
$$;
COMMENT ON FUNCTION wide.distribution IS 'how the partitions of a wide table would fall on a ring of nodes';

-- The two designs side by side.

CREATE FUNCTION wide._trial(normalized text, query_first text, iterations integer, timing boolean)
    RETURNS TABLE (design text, rows bigint, same_rows boolean, tables regclass[],
                   median_ms float8, buffers bigint, planning_ms float8)
    AS 'MODULE_PATHNAME', 'wide_run_trial' LANGUAGE c STRICT ROWS 2;
COMMENT ON FUNCTION wide._trial IS 'internal: runs two queries in turn and measures them';

CREATE FUNCTION wide._stored_bytes(tables regclass[]) RETURNS bigint
LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT coalesce(sum(CASE w.fdwname WHEN 'wide_fdw' THEN wide.size(t) ELSE pg_total_relation_size(t) END), 0)
    FROM unnest(tables) t
    LEFT JOIN pg_foreign_table f ON f.ftrelid = t
    LEFT JOIN pg_foreign_server s ON s.oid = f.ftserver
    LEFT JOIN pg_foreign_data_wrapper w ON w.oid = s.srvfdw
$$;
COMMENT ON FUNCTION wide._stored_bytes IS 'internal: what tables take on disk, with their indexes';

-- By statistics, or else by counting. NULL if the caller may not know.
CREATE FUNCTION wide._row_count(tbl regclass) RETURNS numeric
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    total numeric := (SELECT reltuples::float8 FROM pg_class
                      WHERE oid = tbl AND relkind = 'r' AND reltuples > 0);
BEGIN
    IF total IS NULL AND has_any_column_privilege(tbl, 'SELECT') THEN
        EXECUTE format('SELECT count(*) FROM %s', tbl) INTO total;
    END IF;
    RETURN total;
END
$$;
COMMENT ON FUNCTION wide._row_count IS 'internal: about how many rows a table has';

-- A row of a view has one row of each table that it follows, so the average row of such a
-- table is in (rows of the view) / (rows of the table) of them. Changing it writes those.
CREATE FUNCTION wide._extra_writes(tables regclass[]) RETURNS jsonb
LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH copies AS MATERIALIZED (
        SELECT v.source, wide._row_count(v.name) AS total FROM wide.views v
        WHERE v.name = ANY (tables) AND v.refresh = 'immediate'
    ), followed AS (
        SELECT DISTINCT c.*, d.refobjid AS tbl
        FROM copies c
        JOIN pg_rewrite r ON r.ev_class = c.source
        JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
        WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid <> c.source
    )
    SELECT coalesce(jsonb_object_agg(relname, trim_scale(round(writes, 2))), '{}')
    FROM (SELECT tbl, sum(total) / nullif(wide._row_count(tbl), 0) AS writes
          FROM followed GROUP BY tbl) w
    JOIN pg_class ON oid = tbl
$$;
COMMENT ON FUNCTION wide._extra_writes IS 'internal: rows of views that one changed row of each table writes';

-- It has no search_path of its own, because the caller's resolves the queries.
CREATE FUNCTION wide.compare(normalized text, query_first text, iterations integer = 100,
                             timing boolean = true)
    RETURNS TABLE (design text, rows bigint, same_rows boolean, median_ms float8, buffers bigint,
                   tables integer, bytes bigint, extra_writes jsonb, planning_ms float8)
    LANGUAGE sql STRICT ROWS 2
BEGIN ATOMIC
    SELECT t.design, t.rows, t.same_rows, round(t.median_ms::numeric, 4), t.buffers,
           cardinality(t.tables), wide._stored_bytes(t.tables), wide._extra_writes(t.tables),
           round(t.planning_ms::numeric, 4)
    FROM wide._trial(normalized, query_first, iterations, timing) t;
END;
COMMENT ON FUNCTION wide.compare IS 'measure two queries for the same rows, and what each design costs';

-- No SET clause: unqualified CQL names follow the caller's search_path, and USE changes it.
CREATE FUNCTION wide.cql(script text, params jsonb = NULL) RETURNS SETOF json
    AS 'MODULE_PATHNAME', 'wide_cql' LANGUAGE c VOLATILE ROWS 10;
COMMENT ON FUNCTION wide.cql(text, jsonb) IS
    'runs CQL, and returns rows as SELECT JSON spells them; params fill ? or :name';

CREATE FUNCTION wide.describe(tbl regclass) RETURNS text
    AS 'MODULE_PATHNAME', 'wide_describe' LANGUAGE c STABLE STRICT;
COMMENT ON FUNCTION wide.describe(regclass) IS 'CQL that makes a wide table again';

CREATE FUNCTION wide.uuid_rank(id uuid) RETURNS bytea
    AS 'MODULE_PATHNAME', 'wide_uuid_rank' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.uuid_rank(uuid) IS 'bytes that sort as Cassandra sorts the uuid';
