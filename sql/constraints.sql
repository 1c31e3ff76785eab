-- Constraints and generated columns see the row as it will be stored.
CREATE FOREIGN TABLE t (
    p int, low int NOT NULL, high int, note text,
    width int GENERATED ALWAYS AS (high - low) STORED,
    CONSTRAINT ordered CHECK (low <= high)
) SERVER wide OPTIONS (partition_key 'p');

INSERT INTO t (p, low, high) VALUES (1, 1, 5);
INSERT INTO t (p, low, high) VALUES (2, NULL, 5);
INSERT INTO t (p, low, high) VALUES (2, 6, 5);
INSERT INTO t (p, high) VALUES (2, 5);

INSERT INTO t (p, high) VALUES (1, 9) RETURNING *;
INSERT INTO t (p, note) VALUES (1, 'kept');
INSERT INTO t (p, high) VALUES (1, 0);
SELECT * FROM t;

UPDATE t SET low = 4 WHERE p = 1 RETURNING *;
UPDATE t SET low = 10 WHERE p = 1;
UPDATE t SET low = NULL WHERE p = 1;

COPY t (p, low) FROM stdin;
1	2
3	3
\.
COPY t (p, low, high) FROM stdin;
4	1	2
5	2	1
\.

-- As on an ordinary table, they are checked before a conflict is looked for.
INSERT INTO t (p, low, high) VALUES (1, 2, 1) ON CONFLICT DO NOTHING;
SELECT * FROM t ORDER BY p;

-- WITH CHECK OPTION too.
CREATE VIEW noted AS SELECT * FROM t WHERE note IS NOT NULL WITH CHECK OPTION;
INSERT INTO noted (p, low, high) VALUES (1, 0, 1);
INSERT INTO noted (p, low, high) VALUES (3, 0, 1);
