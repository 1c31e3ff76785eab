-- One of three shards. The psql variable "remainder" says which: 0, 1 or 2.
CREATE EXTENSION wide_fdw;

-- This holds no rows. It tells the CHECK below how the front server hashes a channel.
CREATE TABLE channel_hash (channel bigint) PARTITION BY HASH (channel);

-- Without the CHECK, an UPDATE of the channel could leave a row where the front never looks.
CREATE FOREIGN TABLE messages (
    channel bigint, sent timestamptz, id bigint, author text, body text,
    CONSTRAINT belongs_here CHECK (satisfies_hash_partition('channel_hash'::regclass, 3, :remainder, channel))
) SERVER wide OPTIONS (partition_key 'channel', clustering_key 'sent DESC, id DESC');
