--
-- PostgreSQL database dump
--


-- Dumped from database version 17.10
-- Dumped by pg_dump version 17.10

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: wide_fdw; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS wide_fdw WITH SCHEMA pg_catalog;


--
-- Name: EXTENSION wide_fdw; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION wide_fdw IS 'wide-column tables, partitioned and clustered as in Cassandra';


--
-- Name: marks.named; Type: DOMAIN; Schema: public; Owner: -
--

CREATE DOMAIN public."marks.named" AS jsonb
	CONSTRAINT cql_type CHECK (wide._fits_cql(VALUE, 'frozen<map<text, int>>'::text, ARRAY[]::regtype[]));


--
-- Name: marks.pair; Type: DOMAIN; Schema: public; Owner: -
--

CREATE DOMAIN public."marks.pair" AS jsonb
	CONSTRAINT cql_type CHECK (wide._fits_cql(VALUE, 'frozen<tuple<int, text>>'::text, ARRAY[]::regtype[]));


--
-- Name: mood; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.mood AS ENUM (
    'low',
    'level',
    'high'
);


--
-- Name: spot; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.spot AS (
	x integer,
	name text COLLATE pg_catalog."C"
);


--
-- Name: TYPE spot; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON TYPE public.spot IS 'a user-defined type of CQL';


SET default_tablespace = '';

SET default_table_access_method = wide_store;

--
-- Name: credits_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.credits_store (
    record text
);


--
-- Name: credits; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.credits (
    odd integer,
    count bigint,
    sum bigint,
    max integer
)
SERVER wide
OPTIONS (
    denormalized 'true',
    partition_key 'odd',
    refresh 'immediate',
    refreshed '2026-12-31T04:12:04.415303+00:00',
    source 'credits_source',
    store 'credits_store'
);


--
-- Name: users_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.users_store (
    record text
);


--
-- Name: users; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.users (
    id integer,
    email text,
    roles text[],
    credit integer
)
SERVER wide
OPTIONS (
    on_conflict 'error',
    partition_key 'id',
    store 'users_store'
);


--
-- Name: credits_source; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.credits_source WITH (security_invoker='true') AS
 SELECT (id % 2) AS odd,
    count(*) AS count,
    sum(credit) AS sum,
    max(credit) AS max
   FROM public.users
  GROUP BY (id % 2);


--
-- Name: VIEW credits_source; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.credits_source IS 'the definition of a wide view';


--
-- Name: lapses_feed_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.lapses_feed_store (
    record text
);


--
-- Name: leases_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.leases_store (
    record text
);


--
-- Name: leases; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.leases (
    id integer,
    holder text
)
SERVER wide
OPTIONS (
    default_ttl '800 years',
    partition_key 'id',
    store 'leases_store'
);


--
-- Name: lapses_feed; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.lapses_feed (
    shard smallint,
    part smallint,
    at timestamp with time zone,
    xid bigint,
    n bigint,
    op text,
    key jsonb,
    old jsonb,
    new jsonb,
    bytes bytea
)
SERVER wide
OPTIONS (
    clustering_key 'part, at, xid, n',
    default_ttl '900 years',
    epoch '07da34040d50ebf9',
    feed 'lapses',
    old_rows 'false',
    partition_key 'shard',
    store 'lapses_feed_store'
);
ALTER FOREIGN TABLE ONLY public.lapses_feed ALTER COLUMN shard SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.lapses_feed ALTER COLUMN part SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.lapses_feed ALTER COLUMN at SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.lapses_feed ALTER COLUMN xid SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.lapses_feed ALTER COLUMN n SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.lapses_feed ALTER COLUMN op SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.lapses_feed ALTER COLUMN key SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.lapses_feed ALTER COLUMN old SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.lapses_feed ALTER COLUMN new SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.lapses_feed ALTER COLUMN bytes SET STATISTICS 0;


--
-- Name: FOREIGN TABLE lapses_feed; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON FOREIGN TABLE public.lapses_feed IS 'holds a feed; read it with wide.changes()';


--
-- Name: marks_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.marks_store (
    record text
);


--
-- Name: marks; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.marks (
    at public.spot,
    path integer[],
    pair public."marks.pair",
    named public."marks.named",
    home public.spot,
    tags text[] COLLATE pg_catalog."C",
    scores jsonb,
    steps integer[]
)
SERVER wide
OPTIONS (
    clustering_key 'path DESC, pair, named',
    partition_key 'at',
    store 'marks_store'
);
ALTER FOREIGN TABLE ONLY public.marks ALTER COLUMN at OPTIONS (
    cql_type 'frozen<spot>'
);
ALTER FOREIGN TABLE ONLY public.marks ALTER COLUMN path OPTIONS (
    cql_type 'frozen<list<int>>'
);
ALTER FOREIGN TABLE ONLY public.marks ALTER COLUMN pair OPTIONS (
    cql_type 'frozen<tuple<int, text>>'
);
ALTER FOREIGN TABLE ONLY public.marks ALTER COLUMN named OPTIONS (
    cql_type 'frozen<map<text, int>>'
);
ALTER FOREIGN TABLE ONLY public.marks ALTER COLUMN home OPTIONS (
    cql_type 'spot'
);
ALTER FOREIGN TABLE ONLY public.marks ALTER COLUMN tags OPTIONS (
    cql_index 'marks_by_tag:values',
    cql_type 'set<text>'
);
ALTER FOREIGN TABLE ONLY public.marks ALTER COLUMN scores OPTIONS (
    cql_type 'map<text, int>'
);


--
-- Name: marks_by_tag_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.marks_by_tag_store (
    record text
);


--
-- Name: marks_by_tag; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.marks_by_tag (
    at public.spot,
    path integer[],
    pair public."marks.pair",
    named public."marks.named",
    index_term bigint,
    index_token bigint
)
SERVER wide
OPTIONS (
    base_privileges 'true',
    clustering_key 'index_token, at, path DESC, pair, named',
    partition_key 'index_term',
    refresh 'immediate',
    refreshed '2026-12-31T04:12:04.358556+00:00',
    source 'marks_by_tag_source',
    store 'marks_by_tag_store'
);


--
-- Name: marks_by_tag_source; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.marks_by_tag_source WITH (security_invoker='true') AS
 SELECT at,
    path,
    pair,
    named,
    unnest(wide._index_terms(tags, 'set<text>'::text, 'public'::regnamespace, 'values'::text)) AS index_term,
    wide.token(at) AS index_token
   FROM ONLY public.marks;


--
-- Name: VIEW marks_by_tag_source; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.marks_by_tag_source IS 'the definition of a wide view';


--
-- Name: moods_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.moods_store (
    record text
);


--
-- Name: moods; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.moods (
    k public.mood,
    c public.mood,
    v public.mood
)
SERVER wide
OPTIONS (
    clustering_key 'c',
    partition_key 'k',
    store 'moods_store'
);


--
-- Name: news_feed_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.news_feed_store (
    record text
);


--
-- Name: news_feed; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.news_feed (
    shard smallint,
    part smallint,
    at timestamp with time zone,
    xid bigint,
    n bigint,
    op text,
    key jsonb,
    old jsonb,
    new jsonb,
    bytes bytea
)
SERVER wide
OPTIONS (
    clustering_key 'part, at, xid, n',
    default_ttl '900 years',
    epoch 'ee8a8bbc347663c2',
    feed 'news',
    old_rows 'true',
    partition_key 'shard',
    store 'news_feed_store'
);
ALTER FOREIGN TABLE ONLY public.news_feed ALTER COLUMN shard SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.news_feed ALTER COLUMN part SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.news_feed ALTER COLUMN at SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.news_feed ALTER COLUMN xid SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.news_feed ALTER COLUMN n SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.news_feed ALTER COLUMN op SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.news_feed ALTER COLUMN key SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.news_feed ALTER COLUMN old SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.news_feed ALTER COLUMN new SET STATISTICS 0;
ALTER FOREIGN TABLE ONLY public.news_feed ALTER COLUMN bytes SET STATISTICS 0;


--
-- Name: FOREIGN TABLE news_feed; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON FOREIGN TABLE public.news_feed IS 'holds a feed; read it with wide.changes()';


--
-- Name: notes_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.notes_store (
    record text
);


--
-- Name: notes; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.notes (
    k integer,
    c integer,
    body text,
    n integer,
    state text DEFAULT 'old'::text
)
SERVER wide
OPTIONS (
    clustering_key 'c',
    partition_key 'k',
    store 'notes_store'
);
ALTER FOREIGN TABLE ONLY public.notes ALTER COLUMN state OPTIONS (
    missing 'x6f6c64'
);


--
-- Name: queue_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.queue_store (
    record text
);


--
-- Name: queue; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.queue (
    k integer,
    c integer,
    v integer
)
SERVER wide
OPTIONS (
    clustering_key 'c',
    partition_key 'k',
    store 'queue_store'
);


--
-- Name: users_by_email_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.users_by_email_store (
    record text
);


--
-- Name: users_by_email; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.users_by_email (
    id integer,
    email text,
    roles text[],
    credit integer
)
SERVER wide
OPTIONS (
    all_columns 'true',
    clustering_key 'id',
    partition_key 'email',
    refresh 'immediate',
    refreshed '2026-12-31T04:12:04.415303+00:00',
    source 'users_by_email_source',
    store 'users_by_email_store',
    unique_columns '1'
);


--
-- Name: users_by_email_source; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.users_by_email_source WITH (security_invoker='true') AS
 SELECT id,
    email,
    roles,
    credit
   FROM ONLY public.users;


--
-- Name: VIEW users_by_email_source; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.users_by_email_source IS 'the definition of a wide view';


--
-- Name: users_by_role_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.users_by_role_store (
    record text
);


--
-- Name: users_by_role; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.users_by_role (
    id integer,
    role text
)
SERVER wide
OPTIONS (
    clustering_key 'id',
    partition_key 'role',
    refresh 'immediate',
    refreshed '2026-12-31T04:12:04.415303+00:00',
    source 'users_by_role_source',
    store 'users_by_role_store'
);


--
-- Name: users_by_role_source; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.users_by_role_source WITH (security_invoker='true') AS
 SELECT id,
    unnest(roles) AS role
   FROM ONLY public.users;


--
-- Name: VIEW users_by_role_source; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.users_by_role_source IS 'the definition of a wide view';


--
-- Data for Name: credits_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.credits_store (record) FROM stdin;
1 row @852005524451812 odd='1' *marker count='3' sum='85' max='50'
1 row @852005524452583 odd='0' *marker count='2' sum='100' max='60'
\.


--
-- Data for Name: lapses_feed_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.lapses_feed_store (record) FROM stdin;
1 row @852005524463852 shard='0' part='0' at='2827-01-06 04:12:04.463852+00' xid='-4154134056901735872' n='5924723605376286673' bytes='\\x0c00478499982ae4e0cf80000001'
1 row @852005524464181/29253845554464181 shard='0' part='1' at='2026-12-31 04:12:04.464181+00' xid='766' n='1' op='insert' key='{"id": 1}' new='{"id": 1, "holder": "ada"}'
\.


--
-- Data for Name: leases_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.leases_store (record) FROM stdin;
1 row @852005524463852/26098085524463852 id='1' *marker holder='ada'
\.


--
-- Data for Name: marks_by_tag_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.marks_by_tag_store (record) FROM stdin;
1 row @-946684799999000 index_term='-4766013345352221046' index_token='-7691715467936081124' at='(2,é)' path='{2,-1}' pair='[3, null]' named='{"a": 1}' *marker
1 row @-946684799999000 index_term='-4766013345352221046' index_token='6086796731028666320' at='(1,é)' path='{2,-1}' pair='[3, null]' named='{"a": 1}' *marker
1 row @-946684799995000/26098085524408426 index_term='3946995632298118966' index_token='-7691715467936081124' at='(2,é)' path='{2,-1}' pair='[3, null]' named='{"a": 1}' *marker
1 row @-946684799997000 index_term='492146529317968007' index_token='-7691715467936081124' at='(2,é)' path='{2,-1}' pair='[3, null]' named='{"a": 1}' *marker
1 row @-946684799997000 index_term='492146529317968007' index_token='6086796731028666320' at='(1,é)' path='{2,-1}' pair='[3, null]' named='{"a": 1}' *marker
\.


--
-- Data for Name: marks_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.marks_store (record) FROM stdin;
1 row @-946684799995000 at='(2,é)' path='{2,-1}' pair='[3, null]' named='{"a": 1}' @-946684799999000! *marker @-946684799997000! home='(0,here)' *elements @-946684799999000! @-946684799997000! *history '[-946684799999000, true, []]' @-946684799995000! tags='{b,c,e}' *elements @-946684799999000! @-946684799997000! @-946684799995000!/26098085524408426 *history '[-946684799999000, true, [["a", -946684799996000, true]]]' @-946684799997000! scores='{"one": 1, "two": 2}' *elements @-946684799999000! @-946684799997000! *history '[-946684799999000, true, []]' steps='{1,2}' *elements @-946684799999000! @-946684799997000! *history '[-946684799999000, true, []]'
1 row @-946684799996000 at='(1,é)' path='{2,-1}' pair='[3, null]' named='{"a": 1}' @-946684799999000! *marker @-946684799997000! home='(0,here)' *elements @-946684799999000! @-946684799997000! *history '[-946684799999000, true, []]' @-946684799996000! tags='{b,c}' *elements @-946684799999000! @-946684799997000! *history '[-946684799999000, true, [["a", -946684799996000, true]]]' @-946684799997000! scores='{"one": 1, "two": 2}' *elements @-946684799999000! @-946684799997000! *history '[-946684799999000, true, []]' steps='{1,2}' *elements @-946684799999000! @-946684799997000! *history '[-946684799999000, true, []]'
\.


--
-- Data for Name: moods_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.moods_store (record) FROM stdin;
1 row @852005524224014 k='high' c='low' *marker v='level'
1 row @852005524224014 k='high' c='high' *marker v='low'
\.


--
-- Data for Name: news_feed_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.news_feed_store (record) FROM stdin;
1 row @852005524442430/29253845554442430 shard='0' part='1' at='2026-12-31 04:12:04.44243+00' xid='761' n='1' op='insert' key='{"id": 5}' new='{"id": 5, "email": "u5", "roles": ["all", "r1"], "credit": 50}'
1 row @852005524442430/29253845554442430 shard='0' part='1' at='2026-12-31 04:12:04.44243+00' xid='761' n='2' op='insert' key='{"id": 1}' new='{"id": 1, "email": "u1", "roles": ["all", "r1"], "credit": 10}'
1 row @852005524442430/29253845554442430 shard='0' part='1' at='2026-12-31 04:12:04.44243+00' xid='761' n='3' op='insert' key='{"id": 2}' new='{"id": 2, "email": "u2", "roles": ["all", "r0"], "credit": 20}'
1 row @852005524442430/29253845554442430 shard='0' part='1' at='2026-12-31 04:12:04.44243+00' xid='761' n='4' op='insert' key='{"id": 4}' new='{"id": 4, "email": "u4", "roles": ["all", "r0"], "credit": 40}'
1 row @852005524442430/29253845554442430 shard='0' part='1' at='2026-12-31 04:12:04.44243+00' xid='761' n='5' op='insert' key='{"id": 6}' new='{"id": 6, "email": "u6", "roles": ["all", "r0"], "credit": 60}'
1 row @852005524442430/29253845554442430 shard='0' part='1' at='2026-12-31 04:12:04.44243+00' xid='761' n='6' op='insert' key='{"id": 3}' new='{"id": 3, "email": "u3", "roles": ["all", "r1"], "credit": 30}'
1 row @852005524452457/29253845554452457 shard='0' part='1' at='2026-12-31 04:12:04.452457+00' xid='762' n='1' op='update' key='{"id": 1}' old='{"id": 1, "email": "u1", "roles": ["all", "r1"], "credit": 10}' new='{"id": 1, "email": "moved", "roles": ["all"], "credit": 5}'
1 row @852005524452828/29253845554452828 shard='0' part='1' at='2026-12-31 04:12:04.452828+00' xid='763' n='1' op='delete' key='{"id": 2}' old='{"id": 2, "email": "u2", "roles": ["all", "r0"], "credit": 20}'
\.


--
-- Data for Name: notes_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.notes_store (record) FROM stdin;
1 row @852005524335830 k='1' c='1' @852005524332529 *marker body='in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run in a run ' @852005524335830 n='1' @852005524332529 state='old'
1 row @852005524344627 k='1' c='2' @852005524332529 *marker body='short' n='0' @852005524344627 state
1 row @852005524332529 k='1' c='3' *marker body='short' n='0' state='old'
1 row @852005524335830 k='2' c='1' @852005524333574 *marker body='in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log in the log ' @852005524335830 n='1' @852005524333574 state='old'
1 row @852005524333574 k='2' c='2' *marker body='short' n='0' state='old'
\.


--
-- Data for Name: queue_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.queue_store (record) FROM stdin;
1 row @852005524357473 k='1' c='4' *marker v='-4'
1 row @852005524355161 k='0' c='3' *marker v='3'
1 row @852005524355161 k='0' c='6' *marker v='6'
1 row @852005524355161 k='0' c='9' *marker v='9'
1 row @852005524355161 k='0' c='33' *marker v='33'
1 row @852005524355161 k='0' c='36' *marker v='36'
1 row @852005524355161 k='0' c='39' *marker v='39'
1 row @852005524355161 k='0' c='42' *marker v='42'
1 row @852005524355161 k='0' c='45' *marker v='45'
1 row @852005524355161 k='0' c='48' *marker v='48'
1 row @852005524355161 k='0' c='51' *marker v='51'
1 row @852005524355161 k='0' c='54' *marker v='54'
1 row @852005524355161 k='0' c='57' *marker v='57'
1 row @852005524355161 k='0' c='60' *marker v='60'
1 row @852005524355161 k='2' c='20' *marker v='20'
1 row @852005524355161 k='2' c='23' *marker v='23'
1 row @852005524355161 k='2' c='26' *marker v='26'
1 row @852005524355161 k='2' c='29' *marker v='29'
1 row @852005524355161 k='2' c='32' *marker v='32'
1 row @852005524355161 k='2' c='35' *marker v='35'
1 row @852005524355161 k='2' c='38' *marker v='38'
1 row @852005524355161 k='2' c='41' *marker v='41'
1 row @852005524355161 k='2' c='44' *marker v='44'
1 row @852005524355161 k='2' c='47' *marker v='47'
1 row @852005524355161 k='2' c='50' *marker v='50'
1 row @852005524355161 k='2' c='53' *marker v='53'
1 row @852005524355161 k='2' c='56' *marker v='56'
1 row @852005524355161 k='2' c='59' *marker v='59'
\.


--
-- Data for Name: users_by_email_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.users_by_email_store (record) FROM stdin;
1 row @852005524440013 email='u3' id='3' *marker roles='{all,r1}' credit='30'
1 row @852005524440013 email='u5' id='5' *marker roles='{all,r1}' credit='50'
1 row @852005524440013 email='u4' id='4' *marker roles='{all,r0}' credit='40'
1 row @852005524451812 email='moved' id='1' *marker roles='{all}' credit='5'
1 row @852005524440013 email='u6' id='6' *marker roles='{all,r0}' credit='60'
\.


--
-- Data for Name: users_by_role_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.users_by_role_store (record) FROM stdin;
1 row @852005524440013 role='r1' id='3' *marker
1 row @852005524440013 role='r1' id='5' *marker
1 row @852005524440013 role='all' id='1' *marker
1 row @852005524440013 role='all' id='3' *marker
1 row @852005524440013 role='all' id='4' *marker
1 row @852005524440013 role='all' id='5' *marker
1 row @852005524440013 role='all' id='6' *marker
1 row @852005524440013 role='r0' id='4' *marker
1 row @852005524440013 role='r0' id='6' *marker
\.


--
-- Data for Name: users_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.users_store (record) FROM stdin;
1 row @852005524440013 id='5' *marker email='u5' roles='{all,r1}' credit='50'
1 row @852005524451812 id='1' @852005524440013 *marker @852005524451812 email='moved' roles='{all}' credit='5'
1 row @852005524440013 id='4' *marker email='u4' roles='{all,r0}' credit='40'
1 row @852005524440013 id='6' *marker email='u6' roles='{all,r0}' credit='60'
1 row @852005524440013 id='3' *marker email='u3' roles='{all,r1}' credit='30'
\.


--
-- Name: lapses_feed feed; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER feed BEFORE INSERT OR DELETE OR UPDATE ON public.lapses_feed FOR EACH STATEMENT WHEN (('public.leases'::regclass IS NOT NULL)) EXECUTE FUNCTION wide._keep_feed();


--
-- Name: news_feed feed; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER feed BEFORE INSERT OR DELETE OR UPDATE ON public.news_feed FOR EACH STATEMENT WHEN (('public.users'::regclass IS NOT NULL)) EXECUTE FUNCTION wide._keep_feed();


--
-- PostgreSQL database dump complete
--


