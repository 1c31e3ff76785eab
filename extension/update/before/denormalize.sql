DROP FUNCTION wide._follow_tables(regclass);
DROP FUNCTION wide._followed_tables(regclass);
