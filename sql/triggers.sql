CREATE FOREIGN TABLE t (p int, c int, v int, w int)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');

CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE '% % %: old %, new %, % rows', TG_WHEN, TG_OP, TG_LEVEL, OLD, NEW,
        (SELECT count(*) FROM t WHERE p = 1);
    RETURN NULL;
END $$;

-- A statement's trigger sees its rows.
CREATE TRIGGER after_statement AFTER INSERT OR UPDATE ON t EXECUTE FUNCTION tell();
INSERT INTO t VALUES (1, 1, 1, 1), (1, 2, 2, 2);
UPDATE t SET c = 3 WHERE p = 1 AND c = 2;
DROP TRIGGER after_statement ON t;

-- A row's trigger sees the merged row.
CREATE TRIGGER after_row AFTER INSERT OR UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION tell();
INSERT INTO t (p, c, v) VALUES (1, 1, 10);
UPDATE t SET w = 5 WHERE p = 1 AND c = 1;
DELETE FROM t WHERE p = 1 AND c = 3;
DROP TRIGGER after_row ON t;

-- What a BEFORE trigger sets is stored, though the statement does not name it.
CREATE FUNCTION set_w() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.w := 7;
    RETURN CASE WHEN NEW.v >= 0 THEN NEW END;
END $$;
CREATE TRIGGER set_w BEFORE INSERT OR UPDATE ON t FOR EACH ROW EXECUTE FUNCTION set_w();
UPDATE t SET v = 11 WHERE p = 1 AND c = 1 RETURNING *;
INSERT INTO t (p, c, v) VALUES (1, 4, 4), (1, 5, -1);
UPDATE t SET v = -1 WHERE p = 1;
SELECT * FROM t WHERE p = 1;
DROP TRIGGER set_w ON t;

-- A trigger may not change a row that its statement is about to.
CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE t SET w = 0 WHERE p = 1 AND c = TG_ARGV[0]::int;
    RETURN OLD;
END $$;
CREATE TRIGGER meddle BEFORE DELETE ON t FOR EACH ROW EXECUTE FUNCTION meddle(1);
DELETE FROM t WHERE p = 1 AND c = 1;
CREATE OR REPLACE TRIGGER meddle BEFORE DELETE ON t FOR EACH ROW EXECUTE FUNCTION meddle(4);
DELETE FROM t WHERE p = 1;
SELECT * FROM t WHERE p = 1;
