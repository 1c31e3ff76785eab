-- Joins a shard to the front server. Takes the psql variables remainder, host and port.
\set shard shard :remainder
\set partition messages :remainder

CREATE SERVER :shard FOREIGN DATA WRAPPER postgres_fdw
    OPTIONS (host :'host', port :'port', dbname :'DBNAME', batch_size '1000');
CREATE USER MAPPING FOR CURRENT_USER SERVER :shard;

CREATE FOREIGN TABLE :partition PARTITION OF messages FOR VALUES WITH (MODULUS 3, REMAINDER :remainder)
    SERVER :shard OPTIONS (table_name 'messages');
