-- Random reads of one table give what they give on an ordinary table.
\set ECHO none
\i sql/include/random_queries.sql
\set ECHO all
CALL try('keyed_read', 12 * :rounds, 25);
CALL try('unkeyed_read', 4 * :rounds, 15);
CALL try('prepared_read', 5 * :rounds, 4);
