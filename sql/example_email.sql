\set small true
\set ECHO none
\i examples/email.sql
