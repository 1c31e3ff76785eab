DROP EVENT TRIGGER wide_ddl_start;
DROP EVENT TRIGGER wide_ddl_end;
