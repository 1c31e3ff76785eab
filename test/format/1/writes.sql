-- True if a write reaches the view.  It is rolled back.
BEGIN;
UPDATE events SET kind = 'new' WHERE device = 9;
SELECT device = 9 FROM events_by_kind WHERE kind = 'new';
ROLLBACK;
