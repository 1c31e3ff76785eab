\pset format unaligned
\pset tuples_only
SELECT wide.diagram();

CREATE TABLE users (id int PRIMARY KEY, name text NOT NULL);
CREATE TABLE videos (id int PRIMARY KEY, user_id int NOT NULL, added date NOT NULL);
CREATE VIEW named AS SELECT v.id, u.name FROM videos v JOIN users u ON u.id = v.user_id;
CREATE FOREIGN TABLE messages (channel int, day date, id int, author text, topic text OPTIONS (static 'on'),
                               body text OPTIONS (static 'false'))
    SERVER wide OPTIONS (partition_key ' Channel ,day', clustering_key 'ID desc');
SELECT wide.create_view('messages_by_author', 'messages', 'author', columns => '{body}');
SELECT wide.denormalize('videos_by_name', $$
    SELECT u.name, v.added, v.id FROM videos v JOIN users u ON u.id = v.user_id
$$, 'name', 'added DESC, id');

-- A feed's hidden table is no part of the model.
SELECT FROM wide.create_feed('news', 'messages');

-- Arrows come from the tables behind a view, and from other schemas.
CREATE SCHEMA reports;
SELECT wide.denormalize('reports.names', 'TABLE named', 'id', refresh => 'manual');
SELECT wide.diagram();
SELECT wide.diagram('reports');

-- Names stay text.
CREATE SCHEMA "end";
CREATE FOREIGN TABLE "end"."a""] --> b[""<i>`*_x_*` #35; %% \n $$y$$ fa:fa-car é
" ("k;" int, "<br/>" int, "&amp;" int OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key '"k;"', clustering_key '"<br/>"');
SELECT wide.diagram('"end"');

-- It shows what the catalogs show, to anyone.
SELECT wide.diagram() AS whole \gset
CREATE ROLE regress_draughtsman;
SET ROLE regress_draughtsman;
SELECT wide.diagram() = :'whole';
RESET ROLE;
DROP ROLE regress_draughtsman;
SELECT wide.diagram('nowhere');
