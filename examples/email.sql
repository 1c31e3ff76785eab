-- Email: accounts, messages and delivery events in one table, as DynamoDB's users would have it.
\ir scale.psql
CREATE SCHEMA email;
SET search_path = email;

-- A partition is an account and all that belongs to it. The sort key starts with the kind of
-- item, and fields that only some kinds have go in attrs. An item goes when "expires" comes.
CREATE FOREIGN TABLE items (
    account int,
    item text COLLATE "C",
    expires timestamptz,
    attrs jsonb OPTIONS (attributes 'true')
) SERVER wide OPTIONS (partition_key 'account', clustering_key 'item', ttl_column 'expires');

-- A view keyed on a field holds only the items that have the field, so it is sparse.
SELECT wide.create_view('accounts_by_address', 'items', $$attrs->>'address' AS address$$);
SELECT wide.create_view('bounces_by_domain', 'items', $$attrs->>'domain' AS domain$$);
SELECT wide.create_view('messages_by_campaign', 'items', $$attrs->>'campaign' AS campaign$$);

-- The same facts, normalized and indexed.
CREATE TABLE accounts (id int PRIMARY KEY, address text NOT NULL UNIQUE);
CREATE TABLE messages (id int PRIMARY KEY, account int NOT NULL, subject text NOT NULL,
                       campaign text);
CREATE TABLE bounces (message int PRIMARY KEY, domain text NOT NULL);

-- A few accounts get most of the mail. A fifth of it is campaigns, and one in fifty bounces.
INSERT INTO accounts
SELECT n, format('person%s@mail%s.example', n, n % 20) FROM generate_series(1, 100 * :scale) n;
INSERT INTO messages
SELECT n, 1 + floor(100 * :scale * random() ^ 2), 'subject ' || n,
       CASE WHEN n % 5 = 0 THEN 'campaign ' || n / 500 END
FROM generate_series(1, 2000 * :scale) n;
INSERT INTO bounces
SELECT id, format('mail%s.example', account % 20) FROM messages WHERE id % 50 = 1;

CREATE INDEX ON messages (account, id);
CREATE INDEX ON messages (campaign) WHERE campaign IS NOT NULL;
CREATE INDEX ON bounces (domain);
VACUUM ANALYZE accounts, messages, bounces;

INSERT INTO items (account, item, attrs)
SELECT id, 'account', jsonb_build_object('address', address) FROM accounts
UNION ALL
SELECT account, 'message#' || to_char(id, 'FM00000000'),
       jsonb_strip_nulls(jsonb_build_object('subject', subject, 'campaign', campaign))
FROM messages;

-- Bounces are of use for thirty days.
INSERT INTO items (account, item, expires, attrs)
SELECT m.account, 'bounce#' || to_char(m.id, 'FM00000000'), now() + interval '30 days',
       jsonb_build_object('domain', b.domain)
FROM bounces b JOIN messages m ON m.id = b.message;

-- wide.put takes an item as an application has it, and sorts its fields into columns and attrs.
SELECT wide.put('items', '{"account": 7, "item": "settings", "language": "fr", "digest": true}');

-- One read gives an account with everything in it; a prefix gives one kind.
SELECT split_part(item, '#', 1) AS kind, count(*) FROM items WHERE account = 7 GROUP BY 1 ORDER BY 1;
SELECT item, attrs FROM items WHERE account = 7 AND item LIKE 'message#%' ORDER BY item DESC LIMIT 2;

-- The table is not keyed by address, but a view is, and the query finds it.
SELECT account FROM items WHERE attrs->>'address' = 'person7@mail7.example';

-- The write cost. Three full views would make four writes of every item. A sparse one is written
-- only for its own kind, so these three together add about a quarter.
SELECT name, rows, round(100.0 * rows / (SELECT count(*) FROM items)) AS percent_of_items
FROM wide.views, LATERAL (SELECT sum(rows) AS rows FROM wide.partitions(name)) p
WHERE base = 'items'::regclass ORDER BY name::text;

-- An inbox lies together in the wide table, and over many pages in the normalized one; while those
-- are in memory, the two take about as long. To find one account, the unique index wins.
SELECT 'inbox' AS page, :figures FROM wide.compare(
    $$ SELECT subject FROM messages WHERE account = 7 ORDER BY id DESC LIMIT 50 $$,
    $$ SELECT attrs->>'subject' FROM items WHERE account = 7 AND item LIKE 'message#%'
       ORDER BY item DESC LIMIT 50 $$, timing => :timing)
UNION ALL
SELECT 'login', :figures FROM wide.compare(
    $$ SELECT id FROM accounts WHERE address = 'person7@mail7.example' $$,
    $$ SELECT account FROM accounts_by_address WHERE address = 'person7@mail7.example' $$,
    timing => :timing);

-- Bounces leave the table and their view by themselves. The normalized side needs a job for that.
SELECT count(*) AS bounces_today FROM bounces_by_domain;
SET wide.clock_offset = '31 days';
SELECT count(*) AS bounces_next_month FROM bounces_by_domain;
SELECT count(*) AS items_next_month FROM items;
RESET wide.clock_offset;
