-- The server that applications talk to. It stores no rows, and does not need wide_fdw.
CREATE EXTENSION postgres_fdw;

CREATE TABLE messages (
    channel bigint, sent timestamptz, id bigint, author text, body text
) PARTITION BY HASH (channel);

-- Lets each shard compute its part of a GROUP BY channel.
ALTER DATABASE :"DBNAME" SET enable_partitionwise_aggregate = on;
