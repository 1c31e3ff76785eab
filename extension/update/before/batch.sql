DROP FUNCTION wide.batch(text[], interval, timestamptz);
