-- Videos by tag, ordered by a count that keeps changing.
CREATE FOREIGN TABLE videos (id int, tag text COLLATE "C", title text, plays bigint NOT NULL)
    SERVER wide OPTIONS (partition_key 'id');
SELECT wide.create_view('top_videos', 'videos', 'tag', 'plays DESC');
INSERT INTO videos VALUES (1, 'cats', 'Box', 30), (2, 'cats', 'Laser', 20), (3, 'cats', 'Nap', 10), (4, 'dogs', 'Ball', 5);

PREPARE top AS SELECT title, plays FROM videos WHERE tag = 'cats' ORDER BY plays DESC LIMIT 2;
EXPLAIN (COSTS OFF) EXECUTE top;
EXECUTE top;
UPDATE videos SET plays = plays + 15 WHERE id = 2;
EXECUTE top;
SELECT wide.increment('videos', '{"id": 3}', 'plays', 100);
EXECUTE top;

-- Each row moves once, though it moves ahead of the scan that found it.
UPDATE videos SET plays = plays - 1 WHERE tag = 'cats' RETURNING id, plays;

-- A row that moves many times, over flushes, and back to where it was, is there once.
DO $$
BEGIN
    FOR i IN 1 .. 200 LOOP
        PERFORM wide.increment('videos', '{"id": 1}', 'plays', CASE WHEN i <= 100 THEN 1 ELSE -1 END);
        IF i % 50 = 0 THEN
            PERFORM wide.flush('top_videos');
        END IF;
    END LOOP;
END
$$;
SELECT * FROM top_videos WHERE tag = 'cats';
SELECT wide.compact('top_videos');
SELECT sum(records) AS records, sum(tombstones) AS tombstones FROM wide.runs('top_videos');

UPDATE videos SET tag = 'dogs' WHERE id = 3;
EXECUTE top;
SELECT title, plays FROM videos WHERE tag = 'dogs' AND plays > 5;
SELECT wide.verify('top_videos');
