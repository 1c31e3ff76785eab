-- After the upgrade, with no manual step: writes reach the view and the feed, rows expire, and a drop takes the stores.
INSERT INTO events VALUES (101, 1, 'new', 'after the upgrade');

DO $$
BEGIN
    ASSERT (SELECT device FROM events_by_kind WHERE kind = 'new') = 101, 'the view missed a write';
    ASSERT (SELECT array_agg(new->>'kind') FROM wide.changes('changed', (TABLE reader))) = '{new}', 'the cursor was lost';
    PERFORM wide.compact('events');
    ASSERT (SELECT count(*) FROM events) = 19603, 'compaction changed the rows';
    ASSERT NOT EXISTS (SELECT FROM wide.verify('events')), 'the table is damaged';
    ASSERT NOT EXISTS (SELECT FROM wide.verify('events_by_kind')), 'the view differs from its table';
END $$;

SET wide.clock_offset = '31 days';
DO $$
BEGIN
    ASSERT (SELECT array_agg(kind) FROM events) = '{lasting}', 'expiries were lost';
END $$;
RESET wide.clock_offset;

SET client_min_messages = warning;
DROP TABLE reader;
DROP FOREIGN TABLE events CASCADE;
DO $$
BEGIN
    ASSERT NOT EXISTS (SELECT FROM pg_class WHERE relnamespace = 'public'::regnamespace), 'a store was left';
END $$;
