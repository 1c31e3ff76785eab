\set small true
\set ECHO none
\i examples/sensors.sql
