-- Random sorts, aggregates and cursors give what they give on an ordinary table.
\set ECHO none
\i sql/include/random_queries.sql
\set ECHO all
CALL try('ordered_read', 10 * :rounds, 25);
CALL try('grouped_read', 6 * :rounds, 20);
CALL try('cursor_read', 3 * :rounds, 10);
