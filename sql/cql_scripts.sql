-- Scripts as people keep them for cqlsh, and the habits that they bring from SQL.
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
SELECT wide.cql($$
    CONSISTENCY LOCAL_QUORUM
    serial consistency local_serial;
    TRACING ON; PAGING 100
    USE public
    EXPAND off -- wide rows
    CREATE TABLE t (k int PRIMARY KEY, v int, d date, u uuid, x decimal);
    DESCRIBE TABLES
    INSERT INTO t (k, x) VALUES (1, 1);
    SELECT x / 30 AS q FROM t;
    exit
$$);
SELECT wide.cql('CONSISTENCY ONE SELECT * FROM t');
SELECT wide.cql($$COPY t FROM 't.csv'$$);
SELECT wide.cql('SELECT * FROM t WHERE ...');
SELECT wide.cql('INSERT INTO t (k, d) VALUES (1, 2022-05-06)');
SELECT wide.cql($$INSERT INTO t (k, u) VALUES (1, '1111-aaaa')$$);
SELECT wide.cql($$INSERT INTO t (k, u) VALUES (1, '50554d6e-29bb-11e5-b345-feff819cdc9f')$$);
SELECT wide.cql($$INSERT INTO t (k) VALUES ('one')$$);
SELECT wide.cql('INSERT INTO t (k) VALUES (1), (2)');
SELECT wide.cql('CREATE TABLE f (k int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES t (k))');
SELECT wide.cql('CREATE TABLE f (k int PRIMARY KEY, t int REFERENCES t (k))');
SELECT wide.cql('ALTER TABLE t ADD CONSTRAINT fk FOREIGN KEY (v) REFERENCES t (k)');
SELECT wide.cql('SELECT t.k FROM t INNER JOIN f ON t.k = f.t');
SELECT wide.cql('SELECT * FROM t, f');
SELECT wide.cql('UPDATE t JOIN f ON t.k = f.t SET v = 1');

-- The list of an IN may hold a null where a literal one may.
SELECT wide.cql('UPDATE t SET v = 2 WHERE k = 1 IF v IN ?', '[[null, 1]]');
SELECT wide.cql('SELECT * FROM t WHERE k IN ?', '[[null, 1]]');
