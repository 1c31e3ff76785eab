DROP FUNCTION wide.create_view(text, regclass, text, text, text[], text, text);
DROP PROCEDURE wide.create_view_concurrently(text, regclass, text, text, text[], text, text);
