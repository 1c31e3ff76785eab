-- Random joins, and the rows that writes find, are as on an ordinary table.
\set ECHO none
\i sql/include/random_queries.sql
\set ECHO all
CALL try('joined_read', 10 * :rounds, 20);
CALL try('keyed_write', 5 * :rounds, 15);
