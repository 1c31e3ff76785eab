\set small true
\set ECHO none
\i examples/orders.sql
