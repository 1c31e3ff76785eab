\set small true
\set ECHO none
\i examples/videos.sql
