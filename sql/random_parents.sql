-- Random queries on a parent of wide partitions give what they give on an ordinary table.
\set ECHO none
\i sql/include/random_queries.sql
\set ECHO all
CALL try('keyed_read', 3 * :rounds, 15, partitioned => true);
CALL try('ordered_read', 3 * :rounds, 15, partitioned => true);
CALL try('grouped_read', 3 * :rounds, 15, partitioned => true);
CALL try('joined_read', 3 * :rounds, 15, partitioned => true);
CALL try('keyed_write', 3 * :rounds, 15, partitioned => true);
