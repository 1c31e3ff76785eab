--
-- PostgreSQL database dump
--


-- Dumped from database version 15.20 (Debian 15.20-0+deb12u1)
-- Dumped by pg_dump version 15.20 (Debian 15.20-0+deb12u1)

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


SET default_tablespace = '';

SET default_table_access_method = wide_store;

--
-- Name: events_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_store (
    record text
);


--
-- Name: events; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.events (
    device integer,
    seq integer,
    kind text,
    code text,
    celsius double precision,
    noise double precision,
    note text,
    tags integer[],
    attrs jsonb,
    label text
)
SERVER wide
OPTIONS (
    clustering_key 'seq DESC',
    default_ttl '900 years',
    partition_key 'device',
    store 'events_store'
);
ALTER FOREIGN TABLE public.events ALTER COLUMN label OPTIONS (
    static 'true'
);


--
-- Name: events_by_kind_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_by_kind_store (
    record text
);


--
-- Name: events_by_kind; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.events_by_kind (
    device integer,
    seq integer,
    kind text,
    note text
)
SERVER wide
OPTIONS (
    clustering_key 'device, seq DESC',
    partition_key 'kind',
    refresh 'immediate',
    refreshed '2026-12-25T20:35:43.48845+00:00',
    source 'events_by_kind_source',
    store 'events_by_kind_store'
);


--
-- Name: events_by_kind_source; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.events_by_kind_source WITH (security_invoker='true') AS
 SELECT events.device,
    events.seq,
    events.kind,
    events.note
   FROM ONLY public.events;


--
-- Name: VIEW events_by_kind_source; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.events_by_kind_source IS 'the definition of a wide view';


--
-- Name: keys_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.keys_store (
    record text
);


--
-- Name: keys; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.keys (
    b boolean,
    i2 smallint,
    i4 integer,
    i8 bigint,
    f4 real,
    f8 double precision,
    n numeric,
    t text COLLATE pg_catalog."C",
    bytes bytea,
    u uuid,
    d date,
    tm time without time zone,
    ts timestamp without time zone,
    tz timestamp with time zone,
    address inet,
    v integer
)
SERVER wide
OPTIONS (
    clustering_key 'i2, i4 DESC, i8, f4, f8 DESC, d, tm, ts, tz DESC',
    partition_key 't, n, bytes, address, u, b',
    store 'keys_store'
);


--
-- Name: prose_store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.prose_store (
    record text
);


--
-- Name: prose; Type: FOREIGN TABLE; Schema: public; Owner: -
--

CREATE FOREIGN TABLE public.prose (
    p text,
    c integer,
    body text
)
SERVER wide
OPTIONS (
    clustering_key 'c',
    partition_key 'p',
    store 'prose_store'
);


--
-- Data for Name: events_by_kind_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events_by_kind_store (record) FROM stdin;
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='190' *marker note='note 190'
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='175' *marker note='note note note note 175'
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='160' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='145' *marker note='note 145'
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='130' *marker note='note note note note 130'
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='115' *marker note='note note note note note note note 115'
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='100' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='85' *marker note='note note note note 85'
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='70' *marker note='note note note note note note note 70'
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='55' *marker note='note 55'
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='40' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='25' *marker note='note note note note note note note 25'
1 row @851546143484448/29253386143484448 kind='kind 1' device='0' seq='10' *marker note='note 10'
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='196' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='181' *marker note='note 181'
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='166' *marker note='note note note note 166'
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='151' *marker note='note note note note note note note 151'
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='136' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='121' *marker note='note note note note 121'
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='106' *marker note='note note note note note note note 106'
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='91' *marker note='note 91'
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='76' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='61' *marker note='note note note note note note note 61'
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='46' *marker note='note 46'
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='31' *marker note='note note note note 31'
1 row @851546143484448/29253386143484448 kind='kind 1' device='1' seq='16' *marker
1 row @851546143494826/29253386143484448 kind='kind 1' device='1' seq='1' *marker @851546143494826/26097626143494826 note='brief'
1 row @851546143484448/29253386143484448 kind='kind 1' device='2' seq='97' *marker note='note note note note note note note 97'
1 row @851546143484448/29253386143484448 kind='kind 1' device='2' seq='82' *marker note='note 82'
1 row @851546143484448/29253386143484448 kind='kind 1' device='2' seq='67' *marker note='note note note note 67'
1 row @851546143484448/29253386143484448 kind='kind 1' device='2' seq='52' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='2' seq='37' *marker note='note 37'
1 row @851546143484448/29253386143484448 kind='kind 1' device='2' seq='22' *marker note='note note note note 22'
1 row @851546143484448/29253386143484448 kind='kind 1' device='2' seq='7' *marker note='note note note note note note note 7'
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='193' *marker note='note note note note 193'
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='178' *marker note='note note note note note note note 178'
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='163' *marker note='note 163'
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='148' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='133' *marker note='note note note note note note note 133'
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='118' *marker note='note 118'
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='103' *marker note='note note note note 103'
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='88' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='73' *marker note='note 73'
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='58' *marker note='note note note note 58'
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='43' *marker note='note note note note note note note 43'
1 row @851546143484448/29253386143484448 kind='kind 1' device='3' seq='28' *marker
1 row @851546143499472/29253386143484448 kind='kind 1' device='3' seq='-13' *marker note='tab\t, quote '', line\n'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='199' *marker note='note 199'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='184' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='169' *marker note='note note note note note note note 169'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='154' *marker note='note 154'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='139' *marker note='note note note note 139'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='124' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='109' *marker note='note 109'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='94' *marker note='note note note note 94'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='79' *marker note='note note note note note note note 79'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='64' *marker
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='49' *marker note='note note note note 49'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='34' *marker note='note note note note note note note 34'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='19' *marker note='note 19'
1 row @851546143484448/29253386143484448 kind='kind 1' device='4' seq='4' *marker
1 row @31622400000000 kind='dated' device='9' seq='1' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='195' *marker note='note note note note note note 195'
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='180' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='165' *marker note='note note note 165'
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='150' *marker note='note note note note note note 150'
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='135' *marker note='135'
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='120' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='105' *marker note='note note note note note note 105'
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='90' *marker note='90'
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='75' *marker note='note note note 75'
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='60' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='45' *marker note='45'
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='30' *marker note='note note note 30'
1 row @851546143484448/29253386143484448 kind='kind 0' device='0' seq='15' *marker note='note note note note note note 15'
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='186' *marker note='note note note note note note 186'
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='171' *marker note='171'
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='156' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='141' *marker note='note note note note note note 141'
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='126' *marker note='126'
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='111' *marker note='note note note 111'
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='96' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='81' *marker note='81'
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='66' *marker note='note note note 66'
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='51' *marker note='note note note note note note 51'
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='36' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='21' *marker note='note note note 21'
1 row @851546143484448/29253386143484448 kind='kind 0' device='1' seq='6' *marker note='note note note note note note 6'
1 row @851546143484448/29253386143484448 kind='kind 0' device='2' seq='87' *marker note='note note note note note note 87'
1 row @851546143484448/29253386143484448 kind='kind 0' device='2' seq='72' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='2' seq='57' *marker note='note note note 57'
1 row @851546143484448/29253386143484448 kind='kind 0' device='2' seq='42' *marker note='note note note note note note 42'
1 row @851546143484448/29253386143484448 kind='kind 0' device='2' seq='27' *marker note='27'
1 row @851546143484448/29253386143484448 kind='kind 0' device='2' seq='12' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='198' *marker note='198'
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='183' *marker note='note note note 183'
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='168' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='153' *marker note='153'
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='138' *marker note='note note note 138'
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='123' *marker note='note note note note note note 123'
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='108' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='93' *marker note='note note note 93'
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='78' *marker note='note note note note note note 78'
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='63' *marker note='63'
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='48' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='3' seq='33' *marker note='note note note note note note 33'
1 row @851546143499472/29253386143484448 kind='kind 0' device='3' seq='-3' *marker note='tab\t, quote '', line\n'
1 row @851546143499472/29253386143484448 kind='kind 0' device='3' seq='-18' *marker note='tab\t, quote '', line\n'
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='189' *marker note='189'
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='174' *marker note='note note note 174'
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='159' *marker note='note note note note note note 159'
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='144' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='129' *marker note='note note note 129'
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='114' *marker note='note note note note note note 114'
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='99' *marker note='99'
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='84' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='69' *marker note='note note note note note note 69'
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='54' *marker note='54'
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='39' *marker note='note note note 39'
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='24' *marker
1 row @851546143484448/29253386143484448 kind='kind 0' device='4' seq='9' *marker note='9'
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='200' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='185' *marker note='note note note note note 185'
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='170' *marker note='note note note note note note note note 170'
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='155' *marker note='note note 155'
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='140' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='125' *marker note='note note note note note note note note 125'
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='110' *marker note='note note 110'
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='95' *marker note='note note note note note 95'
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='80' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='65' *marker note='note note 65'
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='50' *marker note='note note note note note 50'
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='35' *marker note='note note note note note note note note 35'
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='20' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='0' seq='5' *marker note='note note note note note 5'
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='191' *marker note='note note 191'
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='176' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='161' *marker note='note note note note note note note note 161'
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='146' *marker note='note note 146'
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='131' *marker note='note note note note note 131'
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='116' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='101' *marker note='note note 101'
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='86' *marker note='note note note note note 86'
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='71' *marker note='note note note note note note note note 71'
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='56' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='41' *marker note='note note note note note 41'
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='26' *marker note='note note note note note note note note 26'
1 row @851546143484448/29253386143484448 kind='kind 2' device='1' seq='11' *marker note='note note 11'
1 row @851546143484448/29253386143484448 kind='kind 2' device='2' seq='92' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='2' seq='77' *marker note='note note note note note 77'
1 row @851546143484448/29253386143484448 kind='kind 2' device='2' seq='62' *marker note='note note note note note note note note 62'
1 row @851546143484448/29253386143484448 kind='kind 2' device='2' seq='47' *marker note='note note 47'
1 row @851546143484448/29253386143484448 kind='kind 2' device='2' seq='32' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='2' seq='17' *marker note='note note note note note note note note 17'
1 row @851546143484448/29253386143484448 kind='kind 2' device='2' seq='2' *marker note='note note 2'
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='188' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='173' *marker note='note note 173'
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='158' *marker note='note note note note note 158'
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='143' *marker note='note note note note note note note note 143'
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='128' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='113' *marker note='note note note note note 113'
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='98' *marker note='note note note note note note note note 98'
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='83' *marker note='note note 83'
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='68' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='53' *marker note='note note note note note note note note 53'
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='38' *marker note='note note 38'
1 row @851546143484448/29253386143484448 kind='kind 2' device='3' seq='23' *marker note='note note note note note 23'
1 row @851546143499472/29253386143484448 kind='kind 2' device='3' seq='-8' *marker note='tab\t, quote '', line\n'
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='194' *marker note='note note note note note 194'
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='179' *marker note='note note note note note note note note 179'
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='164' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='149' *marker note='note note note note note 149'
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='134' *marker note='note note note note note note note note 134'
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='119' *marker note='note note 119'
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='104' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='89' *marker note='note note note note note note note note 89'
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='74' *marker note='note note 74'
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='59' *marker note='note note note note note 59'
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='44' *marker
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='29' *marker note='note note 29'
1 row @851546143484448/29253386143484448 kind='kind 2' device='4' seq='14' *marker note='note note note note note 14'
\.


--
-- Data for Name: events_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events_store (record) FROM stdin;
1 statics @851546143484448/29253386143484448 device='1' label='device 1'
1 row @851546143484448/29253386143484448 device='1' seq='196' *marker kind='kind 1' code='10c4' celsius='20.9' noise='14' note tags='{196,NULL}' attrs='{"i": 196}'
1 row @851546143484448/29253386143484448 device='1' seq='191' *marker kind='kind 2' code='10bf' celsius='20.4' noise='13.820274961085254' note='note note 191' tags='{191,NULL}' attrs='{"i": 191}'
1 row @851546143484448/29253386143484448 device='1' seq='186' *marker kind='kind 0' code='10ba' celsius='21.6' noise='13.638181696985855' note='note note note note note note 186' tags='{186,NULL}' attrs='{"i": 186}'
1 row @851546143484448/29253386143484448 device='1' seq='181' *marker kind='kind 1' code='10b5' celsius='21.1' noise='13.45362404707371' note='note 181' tags='{181,NULL}' attrs='{"i": 181}'
1 row @851546143484448/29253386143484448 device='1' seq='176' *marker kind='kind 2' code='10b0' celsius='20.6' noise='13.2664991614216' note tags='{176,NULL}' attrs='{"i": 176}'
1 row @851546143484448/29253386143484448 device='1' seq='171' *marker kind='kind 0' code='10ab' celsius='20.1' noise='13.076696830622021' note='171' tags='{171,NULL}' attrs='{"i": 171}'
1 row @851546143484448/29253386143484448 device='1' seq='166' *marker kind='kind 1' code='10a6' celsius='21.3' noise='12.884098726725126' note='note note note note 166' tags='{166,NULL}' attrs='{"i": 166}'
1 row @851546143484448/29253386143484448 device='1' seq='161' *marker kind='kind 2' code='10a1' celsius='20.8' noise='12.68857754044952' note='note note note note note note note note 161' tags='{161,NULL}' attrs='{"i": 161}'
1 row @851546143484448/29253386143484448 device='1' seq='156' *marker kind='kind 0' code='109c' celsius='20.3' noise='12.489995996796797' note tags='{156,NULL}' attrs='{"i": 156}'
1 row @851546143484448/29253386143484448 device='1' seq='151' *marker kind='kind 1' code='1097' celsius='21.5' noise='12.288205727444508' note='note note note note note note note 151' tags='{151,NULL}' attrs='{"i": 151}'
1 row @851546143484448/29253386143484448 device='1' seq='146' *marker kind='kind 2' code='1092' celsius='21' noise='12.083045973594572' note='note note 146' tags='{146,NULL}' attrs='{"i": 146}'
1 row @851546143484448/29253386143484448 device='1' seq='141' *marker kind='kind 0' code='108d' celsius='20.5' noise='11.874342087037917' note='note note note note note note 141' tags='{141,NULL}' attrs='{"i": 141}'
1 row @851546143484448/29253386143484448 device='1' seq='136' *marker kind='kind 1' code='1088' celsius='20' noise='11.661903789690601' note tags='{136,NULL}' attrs='{"i": 136}'
1 row @851546143484448/29253386143484448 device='1' seq='131' *marker kind='kind 2' code='1083' celsius='21.2' noise='11.445523142259598' note='note note note note note 131' tags='{131,NULL}' attrs='{"i": 131}'
1 row @851546143484448/29253386143484448 device='1' seq='126' *marker kind='kind 0' code='107e' celsius='20.7' noise='11.224972160321824' note='126' tags='{126,NULL}' attrs='{"i": 126}'
1 row @851546143484448/29253386143484448 device='1' seq='121' *marker kind='kind 1' code='1079' celsius='20.2' noise='11' note='note note note note 121' tags='{121,NULL}' attrs='{"i": 121}'
1 row @851546143484448/29253386143484448 device='1' seq='116' *marker kind='kind 2' code='1074' celsius='21.4' noise='10.770329614269007' note tags='{116,NULL}' attrs='{"i": 116}'
1 row @851546143484448/29253386143484448 device='1' seq='111' *marker kind='kind 0' code='106f' celsius='20.9' noise='10.535653752852738' note='note note note 111' tags='{111,NULL}' attrs='{"i": 111}'
1 row @851546143484448/29253386143484448 device='1' seq='106' *marker kind='kind 1' code='106a' celsius='20.4' noise='10.295630140987' note='note note note note note note note 106' tags='{106,NULL}' attrs='{"i": 106}'
1 row @851546143484448/29253386143484448 device='1' seq='101' *marker kind='kind 2' code='1065' celsius='21.6' noise='10.04987562112089' note='note note 101' tags='{101,NULL}' attrs='{"i": 101}'
1 row @851546143484448/29253386143484448 device='1' seq='96' *marker kind='kind 0' code='1060' celsius='21.1' noise='9.797958971132712' note tags='{96,NULL}' attrs='{"i": 96}'
1 row @851546143484448/29253386143484448 device='1' seq='91' *marker kind='kind 1' code='105b' celsius='20.6' noise='9.539392014169456' note='note 91' tags='{91,NULL}' attrs='{"i": 91}'
1 row @851546143484448/29253386143484448 device='1' seq='86' *marker kind='kind 2' code='1056' celsius='20.1' noise='9.273618495495704' note='note note note note note 86' tags='{86,NULL}' attrs='{"i": 86}'
1 row @851546143484448/29253386143484448 device='1' seq='81' *marker kind='kind 0' code='1051' celsius='21.3' noise='9' note='81' tags='{81,NULL}' attrs='{"i": 81}'
1 row @851546143484448/29253386143484448 device='1' seq='76' *marker kind='kind 1' code='104c' celsius='20.8' noise='8.717797887081348' note tags='{76,NULL}' attrs='{"i": 76}'
1 row @851546143484448/29253386143484448 device='1' seq='71' *marker kind='kind 2' code='1047' celsius='20.3' noise='8.426149773176359' note='note note note note note note note note 71' tags='{71,NULL}' attrs='{"i": 71}'
1 row @851546143484448/29253386143484448 device='1' seq='66' *marker kind='kind 0' code='1042' celsius='21.5' noise='8.12403840463596' note='note note note 66' tags='{66,NULL}' attrs='{"i": 66}'
1 row @851546143484448/29253386143484448 device='1' seq='61' *marker kind='kind 1' code='103d' celsius='21' noise='7.810249675906654' note='note note note note note note note 61' tags='{61,NULL}' attrs='{"i": 61}'
1 row @851546143484448/29253386143484448 device='1' seq='56' *marker kind='kind 2' code='1038' celsius='20.5' noise='7.483314773547883' note tags='{56,NULL}' attrs='{"i": 56}'
1 row @851546143484448/29253386143484448 device='1' seq='51' *marker kind='kind 0' code='1033' celsius='20' noise='7.14142842854285' note='note note note note note note 51' tags='{51,NULL}' attrs='{"i": 51}'
1 row @851546143484448/29253386143484448 device='1' seq='46' *marker kind='kind 1' code='102e' celsius='21.2' noise='6.782329983125268' note='note 46' tags='{46,NULL}' attrs='{"i": 46}'
1 row @851546143484448/29253386143484448 device='1' seq='41' *marker kind='kind 2' code='1029' celsius='20.7' noise='6.4031242374328485' note='note note note note note 41' tags='{41,NULL}' attrs='{"i": 41}'
1 row @851546143484448/29253386143484448 device='1' seq='36' *marker kind='kind 0' code='1024' celsius='20.2' noise='6' note tags='{36,NULL}' attrs='{"i": 36}'
1 row @851546143484448/29253386143484448 device='1' seq='31' *marker kind='kind 1' code='101f' celsius='21.4' noise='5.5677643628300215' note='note note note note 31' tags='{31,NULL}' attrs='{"i": 31}'
1 row @851546143484448/29253386143484448 device='1' seq='26' *marker kind='kind 2' code='101a' celsius='20.9' noise='5.0990195135927845' note='note note note note note note note note 26' tags='{26,NULL}' attrs='{"i": 26}'
1 row @851546143484448/29253386143484448 device='1' seq='21' *marker kind='kind 0' code='1015' celsius='20.4' noise='4.58257569495584' note='note note note 21' tags='{21,NULL}' attrs='{"i": 21}'
1 row @851546143484448/29253386143484448 device='1' seq='16' *marker kind='kind 1' code='1010' celsius='21.6' noise='4' note tags='{16,NULL}' attrs='{"i": 16}'
1 row @851546143484448/29253386143484448 device='1' seq='11' *marker kind='kind 2' code='100b' celsius='21.1' noise='3.3166247903554' note='note note 11' tags='{11,NULL}' attrs='{"i": 11}'
1 row @851546143484448/29253386143484448 device='1' seq='6' *marker kind='kind 0' code='1006' celsius='20.6' noise='2.449489742783178' note='note note note note note note 6' tags='{6,NULL}' attrs='{"i": 6}'
1 row @851546143494826/29253386143484448 device='1' seq='1' @851546143494826/26097626143494826 *marker @851546143484448/29253386143484448 kind='kind 1' code='1001' celsius='20.1' noise='1' @851546143494826/26097626143494826 note='brief' @851546143484448/29253386143484448 tags='{1,NULL}' attrs='{"i": 1}'
1 statics @851546143484448/29253386143484448 device='0' label='device 0'
1 row @851546143484448/29253386143484448 device='0' seq='200' *marker kind='kind 2' code='10c8' celsius='21.3' noise='14.142135623730951' note tags='{200,NULL}' attrs='{"i": 200}'
1 row @851546143484448/29253386143484448 device='0' seq='195' *marker kind='kind 0' code='10c3' celsius='20.8' noise='13.96424004376894' note='note note note note note note 195' tags='{195,NULL}' attrs='{"i": 195}'
1 row @851546143484448/29253386143484448 device='0' seq='190' *marker kind='kind 1' code='10be' celsius='20.3' noise='13.784048752090222' note='note 190' tags='{190,NULL}' attrs='{"i": 190}'
1 row @851546143484448/29253386143484448 device='0' seq='185' *marker kind='kind 2' code='10b9' celsius='21.5' noise='13.601470508735444' note='note note note note note 185' tags='{185,NULL}' attrs='{"i": 185}'
1 row @851546143484448/29253386143484448 device='0' seq='180' *marker kind='kind 0' code='10b4' celsius='21' noise='13.416407864998739' note tags='{180,NULL}' attrs='{"i": 180}'
1 row @851546143484448/29253386143484448 device='0' seq='175' *marker kind='kind 1' code='10af' celsius='20.5' noise='13.228756555322953' note='note note note note 175' tags='{175,NULL}' attrs='{"i": 175}'
1 row @851546143484448/29253386143484448 device='0' seq='170' *marker kind='kind 2' code='10aa' celsius='20' noise='13.038404810405298' note='note note note note note note note note 170' tags='{170,NULL}' attrs='{"i": 170}'
1 row @851546143484448/29253386143484448 device='0' seq='165' *marker kind='kind 0' code='10a5' celsius='21.2' noise='12.84523257866513' note='note note note 165' tags='{165,NULL}' attrs='{"i": 165}'
1 row @851546143484448/29253386143484448 device='0' seq='160' *marker kind='kind 1' code='10a0' celsius='20.7' noise='12.649110640673518' note tags='{160,NULL}' attrs='{"i": 160}'
1 row @851546143484448/29253386143484448 device='0' seq='155' *marker kind='kind 2' code='109b' celsius='20.2' noise='12.449899597988733' note='note note 155' tags='{155,NULL}' attrs='{"i": 155}'
1 row @851546143484448/29253386143484448 device='0' seq='150' *marker kind='kind 0' code='1096' celsius='21.4' noise='12.24744871391589' note='note note note note note note 150' tags='{150,NULL}' attrs='{"i": 150}'
1 row @851546143484448/29253386143484448 device='0' seq='145' *marker kind='kind 1' code='1091' celsius='20.9' noise='12.041594578792296' note='note 145' tags='{145,NULL}' attrs='{"i": 145}'
1 row @851546143484448/29253386143484448 device='0' seq='140' *marker kind='kind 2' code='108c' celsius='20.4' noise='11.832159566199232' note tags='{140,NULL}' attrs='{"i": 140}'
1 row @851546143484448/29253386143484448 device='0' seq='135' *marker kind='kind 0' code='1087' celsius='21.6' noise='11.61895003862225' note='135' tags='{135,NULL}' attrs='{"i": 135}'
1 row @851546143484448/29253386143484448 device='0' seq='130' *marker kind='kind 1' code='1082' celsius='21.1' noise='11.40175425099138' note='note note note note 130' tags='{130,NULL}' attrs='{"i": 130}'
1 row @851546143484448/29253386143484448 device='0' seq='125' *marker kind='kind 2' code='107d' celsius='20.6' noise='11.180339887498949' note='note note note note note note note note 125' tags='{125,NULL}' attrs='{"i": 125}'
1 row @851546143484448/29253386143484448 device='0' seq='120' *marker kind='kind 0' code='1078' celsius='20.1' noise='10.954451150103322' note tags='{120,NULL}' attrs='{"i": 120}'
1 row @851546143484448/29253386143484448 device='0' seq='115' *marker kind='kind 1' code='1073' celsius='21.3' noise='10.723805294763608' note='note note note note note note note 115' tags='{115,NULL}' attrs='{"i": 115}'
1 row @851546143484448/29253386143484448 device='0' seq='110' *marker kind='kind 2' code='106e' celsius='20.8' noise='10.488088481701515' note='note note 110' tags='{110,NULL}' attrs='{"i": 110}'
1 row @851546143484448/29253386143484448 device='0' seq='105' *marker kind='kind 0' code='1069' celsius='20.3' noise='10.246950765959598' note='note note note note note note 105' tags='{105,NULL}' attrs='{"i": 105}'
1 row @851546143484448/29253386143484448 device='0' seq='100' *marker kind='kind 1' code='1064' celsius='21.5' noise='10' note tags='{100,NULL}' attrs='{"i": 100}'
1 row @851546143484448/29253386143484448 device='0' seq='95' *marker kind='kind 2' code='105f' celsius='21' noise='9.746794344808963' note='note note note note note 95' tags='{95,NULL}' attrs='{"i": 95}'
1 row @851546143484448/29253386143484448 device='0' seq='90' *marker kind='kind 0' code='105a' celsius='20.5' noise='9.486832980505138' note='90' tags='{90,NULL}' attrs='{"i": 90}'
1 row @851546143484448/29253386143484448 device='0' seq='85' *marker kind='kind 1' code='1055' celsius='20' noise='9.219544457292887' note='note note note note 85' tags='{85,NULL}' attrs='{"i": 85}'
1 row @851546143484448/29253386143484448 device='0' seq='80' *marker kind='kind 2' code='1050' celsius='21.2' noise='8.94427190999916' note tags='{80,NULL}' attrs='{"i": 80}'
1 row @851546143484448/29253386143484448 device='0' seq='75' *marker kind='kind 0' code='104b' celsius='20.7' noise='8.660254037844387' note='note note note 75' tags='{75,NULL}' attrs='{"i": 75}'
1 row @851546143484448/29253386143484448 device='0' seq='70' *marker kind='kind 1' code='1046' celsius='20.2' noise='8.366600265340756' note='note note note note note note note 70' tags='{70,NULL}' attrs='{"i": 70}'
1 row @851546143484448/29253386143484448 device='0' seq='65' *marker kind='kind 2' code='1041' celsius='21.4' noise='8.06225774829855' note='note note 65' tags='{65,NULL}' attrs='{"i": 65}'
1 row @851546143484448/29253386143484448 device='0' seq='60' *marker kind='kind 0' code='103c' celsius='20.9' noise='7.745966692414834' note tags='{60,NULL}' attrs='{"i": 60}'
1 row @851546143484448/29253386143484448 device='0' seq='55' *marker kind='kind 1' code='1037' celsius='20.4' noise='7.416198487095663' note='note 55' tags='{55,NULL}' attrs='{"i": 55}'
1 row @851546143484448/29253386143484448 device='0' seq='50' *marker kind='kind 2' code='1032' celsius='21.6' noise='7.0710678118654755' note='note note note note note 50' tags='{50,NULL}' attrs='{"i": 50}'
1 row @851546143484448/29253386143484448 device='0' seq='45' *marker kind='kind 0' code='102d' celsius='21.1' noise='6.708203932499369' note='45' tags='{45,NULL}' attrs='{"i": 45}'
1 row @851546143484448/29253386143484448 device='0' seq='40' *marker kind='kind 1' code='1028' celsius='20.6' noise='6.324555320336759' note tags='{40,NULL}' attrs='{"i": 40}'
1 row @851546143484448/29253386143484448 device='0' seq='35' *marker kind='kind 2' code='1023' celsius='20.1' noise='5.916079783099616' note='note note note note note note note note 35' tags='{35,NULL}' attrs='{"i": 35}'
1 row @851546143484448/29253386143484448 device='0' seq='30' *marker kind='kind 0' code='101e' celsius='21.3' noise='5.477225575051661' note='note note note 30' tags='{30,NULL}' attrs='{"i": 30}'
1 row @851546143484448/29253386143484448 device='0' seq='25' *marker kind='kind 1' code='1019' celsius='20.8' noise='5' note='note note note note note note note 25' tags='{25,NULL}' attrs='{"i": 25}'
1 row @851546143484448/29253386143484448 device='0' seq='20' *marker kind='kind 2' code='1014' celsius='20.3' noise='4.47213595499958' note tags='{20,NULL}' attrs='{"i": 20}'
1 row @851546143484448/29253386143484448 device='0' seq='15' *marker kind='kind 0' code='100f' celsius='21.5' noise='3.872983346207417' note='note note note note note note 15' tags='{15,NULL}' attrs='{"i": 15}'
1 row @851546143484448/29253386143484448 device='0' seq='10' *marker kind='kind 1' code='100a' celsius='21' noise='3.1622776601683795' note='note 10' tags='{10,NULL}' attrs='{"i": 10}'
1 row @851546143484448/29253386143484448 device='0' seq='5' *marker kind='kind 2' code='1005' celsius='20.5' noise='2.23606797749979' note='note note note note note 5' tags='{5,NULL}' attrs='{"i": 5}'
1 statics @851546143484448/29253386143484448 device='2' label='device 2'
1 row @851546143484448/29253386143484448 device='2' seq='97' *marker kind='kind 1' code='1061' celsius='21.2' noise='9.848857801796104' note='note note note note note note note 97' tags='{97,NULL}' attrs='{"i": 97}'
1 row @851546143484448/29253386143484448 device='2' seq='92' *marker kind='kind 2' code='105c' celsius='20.7' noise='9.591663046625438' note tags='{92,NULL}' attrs='{"i": 92}'
1 row @851546143484448/29253386143484448 device='2' seq='87' *marker kind='kind 0' code='1057' celsius='20.2' noise='9.327379053088816' note='note note note note note note 87' tags='{87,NULL}' attrs='{"i": 87}'
1 row @851546143484448/29253386143484448 device='2' seq='82' *marker kind='kind 1' code='1052' celsius='21.4' noise='9.055385138137417' note='note 82' tags='{82,NULL}' attrs='{"i": 82}'
1 row @851546143484448/29253386143484448 device='2' seq='77' *marker kind='kind 2' code='104d' celsius='20.9' noise='8.774964387392123' note='note note note note note 77' tags='{77,NULL}' attrs='{"i": 77}'
1 row @851546143484448/29253386143484448 device='2' seq='72' *marker kind='kind 0' code='1048' celsius='20.4' noise='8.48528137423857' note tags='{72,NULL}' attrs='{"i": 72}'
1 row @851546143484448/29253386143484448 device='2' seq='67' *marker kind='kind 1' code='1043' celsius='21.6' noise='8.18535277187245' note='note note note note 67' tags='{67,NULL}' attrs='{"i": 67}'
1 row @851546143484448/29253386143484448 device='2' seq='62' *marker kind='kind 2' code='103e' celsius='21.1' noise='7.874007874011811' note='note note note note note note note note 62' tags='{62,NULL}' attrs='{"i": 62}'
1 row @851546143484448/29253386143484448 device='2' seq='57' *marker kind='kind 0' code='1039' celsius='20.6' noise='7.54983443527075' note='note note note 57' tags='{57,NULL}' attrs='{"i": 57}'
1 row @851546143484448/29253386143484448 device='2' seq='52' *marker kind='kind 1' code='1034' celsius='20.1' noise='7.211102550927978' note tags='{52,NULL}' attrs='{"i": 52}'
1 row @851546143484448/29253386143484448 device='2' seq='47' *marker kind='kind 2' code='102f' celsius='21.3' noise='6.855654600401044' note='note note 47' tags='{47,NULL}' attrs='{"i": 47}'
1 row @851546143484448/29253386143484448 device='2' seq='42' *marker kind='kind 0' code='102a' celsius='20.8' noise='6.48074069840786' note='note note note note note note 42' tags='{42,NULL}' attrs='{"i": 42}'
1 row @851546143484448/29253386143484448 device='2' seq='37' *marker kind='kind 1' code='1025' celsius='20.3' noise='6.082762530298219' note='note 37' tags='{37,NULL}' attrs='{"i": 37}'
1 row @851546143484448/29253386143484448 device='2' seq='32' *marker kind='kind 2' code='1020' celsius='21.5' noise='5.656854249492381' note tags='{32,NULL}' attrs='{"i": 32}'
1 row @851546143484448/29253386143484448 device='2' seq='27' *marker kind='kind 0' code='101b' celsius='21' noise='5.196152422706632' note='27' tags='{27,NULL}' attrs='{"i": 27}'
1 row @851546143484448/29253386143484448 device='2' seq='22' *marker kind='kind 1' code='1016' celsius='20.5' noise='4.69041575982343' note='note note note note 22' tags='{22,NULL}' attrs='{"i": 22}'
1 row @851546143484448/29253386143484448 device='2' seq='17' *marker kind='kind 2' code='1011' celsius='20' noise='4.123105625617661' note='note note note note note note note note 17' tags='{17,NULL}' attrs='{"i": 17}'
1 row @851546143484448/29253386143484448 device='2' seq='12' *marker kind='kind 0' code='100c' celsius='21.2' noise='3.4641016151377544' note tags='{12,NULL}' attrs='{"i": 12}'
1 row @851546143484448/29253386143484448 device='2' seq='7' *marker kind='kind 1' code='1007' celsius='20.7' noise='2.6457513110645907' note='note note note note note note note 7' tags='{7,NULL}' attrs='{"i": 7}'
1 row @851546143484448/29253386143484448 device='2' seq='2' *marker kind='kind 2' code='1002' celsius='20.2' noise='1.4142135623730951' note='note note 2' tags='{2,NULL}' attrs='{"i": 2}'
1 statics @851546143484448/29253386143484448 device='4' label='device 4'
1 row @851546143484448/29253386143484448 device='4' seq='199' *marker kind='kind 1' code='10c7' celsius='21.2' noise='14.106735979665885' note='note 199' tags='{199,NULL}' attrs='{"i": 199}'
1 row @851546143484448/29253386143484448 device='4' seq='194' *marker kind='kind 2' code='10c2' celsius='20.7' noise='13.92838827718412' note='note note note note note 194' tags='{194,NULL}' attrs='{"i": 194}'
1 row @851546143484448/29253386143484448 device='4' seq='189' *marker kind='kind 0' code='10bd' celsius='20.2' noise='13.74772708486752' note='189' tags='{189,NULL}' attrs='{"i": 189}'
1 row @851546143484448/29253386143484448 device='4' seq='184' *marker kind='kind 1' code='10b8' celsius='21.4' noise='13.564659966250536' note tags='{184,NULL}' attrs='{"i": 184}'
1 row @851546143484448/29253386143484448 device='4' seq='179' *marker kind='kind 2' code='10b3' celsius='20.9' noise='13.379088160259652' note='note note note note note note note note 179' tags='{179,NULL}' attrs='{"i": 179}'
1 row @851546143484448/29253386143484448 device='4' seq='174' *marker kind='kind 0' code='10ae' celsius='20.4' noise='13.19090595827292' note='note note note 174' tags='{174,NULL}' attrs='{"i": 174}'
1 row @851546143484448/29253386143484448 device='4' seq='169' *marker kind='kind 1' code='10a9' celsius='21.6' noise='13' note='note note note note note note note 169' tags='{169,NULL}' attrs='{"i": 169}'
1 row @851546143484448/29253386143484448 device='4' seq='164' *marker kind='kind 2' code='10a4' celsius='21.1' noise='12.806248474865697' note tags='{164,NULL}' attrs='{"i": 164}'
1 row @851546143484448/29253386143484448 device='4' seq='159' *marker kind='kind 0' code='109f' celsius='20.6' noise='12.609520212918492' note='note note note note note note 159' tags='{159,NULL}' attrs='{"i": 159}'
1 row @851546143484448/29253386143484448 device='4' seq='154' *marker kind='kind 1' code='109a' celsius='20.1' noise='12.409673645990857' note='note 154' tags='{154,NULL}' attrs='{"i": 154}'
1 row @851546143484448/29253386143484448 device='4' seq='149' *marker kind='kind 2' code='1095' celsius='21.3' noise='12.206555615733702' note='note note note note note 149' tags='{149,NULL}' attrs='{"i": 149}'
1 row @851546143484448/29253386143484448 device='4' seq='144' *marker kind='kind 0' code='1090' celsius='20.8' noise='12' note tags='{144,NULL}' attrs='{"i": 144}'
1 row @851546143484448/29253386143484448 device='4' seq='139' *marker kind='kind 1' code='108b' celsius='20.3' noise='11.789826122551595' note='note note note note 139' tags='{139,NULL}' attrs='{"i": 139}'
1 row @851546143484448/29253386143484448 device='4' seq='134' *marker kind='kind 2' code='1086' celsius='21.5' noise='11.575836902790225' note='note note note note note note note note 134' tags='{134,NULL}' attrs='{"i": 134}'
1 row @851546143484448/29253386143484448 device='4' seq='129' *marker kind='kind 0' code='1081' celsius='21' noise='11.357816691600547' note='note note note 129' tags='{129,NULL}' attrs='{"i": 129}'
1 row @851546143484448/29253386143484448 device='4' seq='124' *marker kind='kind 1' code='107c' celsius='20.5' noise='11.135528725660043' note tags='{124,NULL}' attrs='{"i": 124}'
1 row @851546143484448/29253386143484448 device='4' seq='119' *marker kind='kind 2' code='1077' celsius='20' noise='10.908712114635714' note='note note 119' tags='{119,NULL}' attrs='{"i": 119}'
1 row @851546143484448/29253386143484448 device='4' seq='114' *marker kind='kind 0' code='1072' celsius='21.2' noise='10.677078252031311' note='note note note note note note 114' tags='{114,NULL}' attrs='{"i": 114}'
1 row @851546143484448/29253386143484448 device='4' seq='109' *marker kind='kind 1' code='106d' celsius='20.7' noise='10.44030650891055' note='note 109' tags='{109,NULL}' attrs='{"i": 109}'
1 row @851546143484448/29253386143484448 device='4' seq='104' *marker kind='kind 2' code='1068' celsius='20.2' noise='10.198039027185569' note tags='{104,NULL}' attrs='{"i": 104}'
1 row @851546143484448/29253386143484448 device='4' seq='99' *marker kind='kind 0' code='1063' celsius='21.4' noise='9.9498743710662' note='99' tags='{99,NULL}' attrs='{"i": 99}'
1 row @851546143484448/29253386143484448 device='4' seq='94' *marker kind='kind 1' code='105e' celsius='20.9' noise='9.695359714832659' note='note note note note 94' tags='{94,NULL}' attrs='{"i": 94}'
1 row @851546143484448/29253386143484448 device='4' seq='89' *marker kind='kind 2' code='1059' celsius='20.4' noise='9.433981132056603' note='note note note note note note note note 89' tags='{89,NULL}' attrs='{"i": 89}'
1 row @851546143484448/29253386143484448 device='4' seq='84' *marker kind='kind 0' code='1054' celsius='21.6' noise='9.16515138991168' note tags='{84,NULL}' attrs='{"i": 84}'
1 row @851546143484448/29253386143484448 device='4' seq='79' *marker kind='kind 1' code='104f' celsius='21.1' noise='8.888194417315589' note='note note note note note note note 79' tags='{79,NULL}' attrs='{"i": 79}'
1 row @851546143484448/29253386143484448 device='4' seq='74' *marker kind='kind 2' code='104a' celsius='20.6' noise='8.602325267042627' note='note note 74' tags='{74,NULL}' attrs='{"i": 74}'
1 row @851546143484448/29253386143484448 device='4' seq='69' *marker kind='kind 0' code='1045' celsius='20.1' noise='8.306623862918075' note='note note note note note note 69' tags='{69,NULL}' attrs='{"i": 69}'
1 row @851546143484448/29253386143484448 device='4' seq='64' *marker kind='kind 1' code='1040' celsius='21.3' noise='8' note tags='{64,NULL}' attrs='{"i": 64}'
1 row @851546143484448/29253386143484448 device='4' seq='59' *marker kind='kind 2' code='103b' celsius='20.8' noise='7.681145747868608' note='note note note note note 59' tags='{59,NULL}' attrs='{"i": 59}'
1 row @851546143484448/29253386143484448 device='4' seq='54' *marker kind='kind 0' code='1036' celsius='20.3' noise='7.3484692283495345' note='54' tags='{54,NULL}' attrs='{"i": 54}'
1 row @851546143484448/29253386143484448 device='4' seq='49' *marker kind='kind 1' code='1031' celsius='21.5' noise='7' note='note note note note 49' tags='{49,NULL}' attrs='{"i": 49}'
1 row @851546143484448/29253386143484448 device='4' seq='44' *marker kind='kind 2' code='102c' celsius='21' noise='6.6332495807108' note tags='{44,NULL}' attrs='{"i": 44}'
1 row @851546143484448/29253386143484448 device='4' seq='39' *marker kind='kind 0' code='1027' celsius='20.5' noise='6.244997998398398' note='note note note 39' tags='{39,NULL}' attrs='{"i": 39}'
1 row @851546143484448/29253386143484448 device='4' seq='34' *marker kind='kind 1' code='1022' celsius='20' noise='5.830951894845301' note='note note note note note note note 34' tags='{34,NULL}' attrs='{"i": 34}'
1 row @851546143484448/29253386143484448 device='4' seq='29' *marker kind='kind 2' code='101d' celsius='21.2' noise='5.385164807134504' note='note note 29' tags='{29,NULL}' attrs='{"i": 29}'
1 row @851546143484448/29253386143484448 device='4' seq='24' *marker kind='kind 0' code='1018' celsius='20.7' noise='4.898979485566356' note tags='{24,NULL}' attrs='{"i": 24}'
1 row @851546143484448/29253386143484448 device='4' seq='19' *marker kind='kind 1' code='1013' celsius='20.2' noise='4.358898943540674' note='note 19' tags='{19,NULL}' attrs='{"i": 19}'
1 row @851546143484448/29253386143484448 device='4' seq='14' *marker kind='kind 2' code='100e' celsius='21.4' noise='3.7416573867739413' note='note note note note note 14' tags='{14,NULL}' attrs='{"i": 14}'
1 row @851546143484448/29253386143484448 device='4' seq='9' *marker kind='kind 0' code='1009' celsius='20.9' noise='3' note='9' tags='{9,NULL}' attrs='{"i": 9}'
1 row @851546143484448/29253386143484448 device='4' seq='4' *marker kind='kind 1' code='1004' celsius='20.4' noise='2' note tags='{4,NULL}' attrs='{"i": 4}'
1 row @31622400000000 device='9' seq='1' @31622400000000! *marker kind='dated'
1 statics @851546143484448/29253386143484448 device='3' label='device 3'
1 row @851546143484448/29253386143484448 device='3' seq='198' *marker kind='kind 0' code='10c6' celsius='21.1' noise='14.071247279470288' note='198' tags='{198,NULL}' attrs='{"i": 198}'
1 row @851546143484448/29253386143484448 device='3' seq='193' *marker kind='kind 1' code='10c1' celsius='20.6' noise='13.892443989449804' note='note note note note 193' tags='{193,NULL}' attrs='{"i": 193}'
1 row @851546143484448/29253386143484448 device='3' seq='188' *marker kind='kind 2' code='10bc' celsius='20.1' noise='13.711309200802088' note tags='{188,NULL}' attrs='{"i": 188}'
1 row @851546143484448/29253386143484448 device='3' seq='183' *marker kind='kind 0' code='10b7' celsius='21.3' noise='13.527749258468683' note='note note note 183' tags='{183,NULL}' attrs='{"i": 183}'
1 row @851546143484448/29253386143484448 device='3' seq='178' *marker kind='kind 1' code='10b2' celsius='20.8' noise='13.341664064126334' note='note note note note note note note 178' tags='{178,NULL}' attrs='{"i": 178}'
1 row @851546143484448/29253386143484448 device='3' seq='173' *marker kind='kind 2' code='10ad' celsius='20.3' noise='13.152946437965905' note='note note 173' tags='{173,NULL}' attrs='{"i": 173}'
1 row @851546143484448/29253386143484448 device='3' seq='168' *marker kind='kind 0' code='10a8' celsius='21.5' noise='12.96148139681572' note tags='{168,NULL}' attrs='{"i": 168}'
1 row @851546143484448/29253386143484448 device='3' seq='163' *marker kind='kind 1' code='10a3' celsius='21' noise='12.767145334803704' note='note 163' tags='{163,NULL}' attrs='{"i": 163}'
1 row @851546143484448/29253386143484448 device='3' seq='158' *marker kind='kind 2' code='109e' celsius='20.5' noise='12.569805089976535' note='note note note note note 158' tags='{158,NULL}' attrs='{"i": 158}'
1 row @851546143484448/29253386143484448 device='3' seq='153' *marker kind='kind 0' code='1099' celsius='20' noise='12.36931687685298' note='153' tags='{153,NULL}' attrs='{"i": 153}'
1 row @851546143484448/29253386143484448 device='3' seq='148' *marker kind='kind 1' code='1094' celsius='21.2' noise='12.165525060596439' note tags='{148,NULL}' attrs='{"i": 148}'
1 row @851546143484448/29253386143484448 device='3' seq='143' *marker kind='kind 2' code='108f' celsius='20.7' noise='11.958260743101398' note='note note note note note note note note 143' tags='{143,NULL}' attrs='{"i": 143}'
1 row @851546143484448/29253386143484448 device='3' seq='138' *marker kind='kind 0' code='108a' celsius='20.2' noise='11.74734012447073' note='note note note 138' tags='{138,NULL}' attrs='{"i": 138}'
1 row @851546143484448/29253386143484448 device='3' seq='133' *marker kind='kind 1' code='1085' celsius='21.4' noise='11.532562594670797' note='note note note note note note note 133' tags='{133,NULL}' attrs='{"i": 133}'
1 row @851546143484448/29253386143484448 device='3' seq='128' *marker kind='kind 2' code='1080' celsius='20.9' noise='11.313708498984761' note tags='{128,NULL}' attrs='{"i": 128}'
1 row @851546143484448/29253386143484448 device='3' seq='123' *marker kind='kind 0' code='107b' celsius='20.4' noise='11.090536506409418' note='note note note note note note 123' tags='{123,NULL}' attrs='{"i": 123}'
1 row @851546143484448/29253386143484448 device='3' seq='118' *marker kind='kind 1' code='1076' celsius='21.6' noise='10.862780491200215' note='note 118' tags='{118,NULL}' attrs='{"i": 118}'
1 row @851546143484448/29253386143484448 device='3' seq='113' *marker kind='kind 2' code='1071' celsius='21.1' noise='10.63014581273465' note='note note note note note 113' tags='{113,NULL}' attrs='{"i": 113}'
1 row @851546143484448/29253386143484448 device='3' seq='108' *marker kind='kind 0' code='106c' celsius='20.6' noise='10.392304845413264' note tags='{108,NULL}' attrs='{"i": 108}'
1 row @851546143484448/29253386143484448 device='3' seq='103' *marker kind='kind 1' code='1067' celsius='20.1' noise='10.14889156509222' note='note note note note 103' tags='{103,NULL}' attrs='{"i": 103}'
1 row @851546143484448/29253386143484448 device='3' seq='98' *marker kind='kind 2' code='1062' celsius='21.3' noise='9.899494936611665' note='note note note note note note note note 98' tags='{98,NULL}' attrs='{"i": 98}'
1 row @851546143484448/29253386143484448 device='3' seq='93' *marker kind='kind 0' code='105d' celsius='20.8' noise='9.643650760992955' note='note note note 93' tags='{93,NULL}' attrs='{"i": 93}'
1 row @851546143484448/29253386143484448 device='3' seq='88' *marker kind='kind 1' code='1058' celsius='20.3' noise='9.38083151964686' note tags='{88,NULL}' attrs='{"i": 88}'
1 row @851546143484448/29253386143484448 device='3' seq='83' *marker kind='kind 2' code='1053' celsius='21.5' noise='9.1104335791443' note='note note 83' tags='{83,NULL}' attrs='{"i": 83}'
1 row @851546143484448/29253386143484448 device='3' seq='78' *marker kind='kind 0' code='104e' celsius='21' noise='8.831760866327848' note='note note note note note note 78' tags='{78,NULL}' attrs='{"i": 78}'
1 row @851546143484448/29253386143484448 device='3' seq='73' *marker kind='kind 1' code='1049' celsius='20.5' noise='8.54400374531753' note='note 73' tags='{73,NULL}' attrs='{"i": 73}'
1 row @851546143484448/29253386143484448 device='3' seq='68' *marker kind='kind 2' code='1044' celsius='20' noise='8.246211251235321' note tags='{68,NULL}' attrs='{"i": 68}'
1 row @851546143484448/29253386143484448 device='3' seq='63' *marker kind='kind 0' code='103f' celsius='21.2' noise='7.937253933193772' note='63' tags='{63,NULL}' attrs='{"i": 63}'
1 row @851546143484448/29253386143484448 device='3' seq='58' *marker kind='kind 1' code='103a' celsius='20.7' noise='7.615773105863909' note='note note note note 58' tags='{58,NULL}' attrs='{"i": 58}'
1 row @851546143484448/29253386143484448 device='3' seq='53' *marker kind='kind 2' code='1035' celsius='20.2' noise='7.280109889280518' note='note note note note note note note note 53' tags='{53,NULL}' attrs='{"i": 53}'
1 row @851546143484448/29253386143484448 device='3' seq='48' *marker kind='kind 0' code='1030' celsius='21.4' noise='6.928203230275509' note tags='{48,NULL}' attrs='{"i": 48}'
1 row @851546143484448/29253386143484448 device='3' seq='43' *marker kind='kind 1' code='102b' celsius='20.9' noise='6.557438524302' note='note note note note note note note 43' tags='{43,NULL}' attrs='{"i": 43}'
1 row @851546143484448/29253386143484448 device='3' seq='38' *marker kind='kind 2' code='1026' celsius='20.4' noise='6.164414002968976' note='note note 38' tags='{38,NULL}' attrs='{"i": 38}'
1 row @851546143484448/29253386143484448 device='3' seq='33' *marker kind='kind 0' code='1021' celsius='21.6' noise='5.744562646538029' note='note note note note note note 33' tags='{33,NULL}' attrs='{"i": 33}'
1 row @851546143484448/29253386143484448 device='3' seq='28' *marker kind='kind 1' code='101c' celsius='21.1' noise='5.291502622129181' note tags='{28,NULL}' attrs='{"i": 28}'
1 row @851546143484448/29253386143484448 device='3' seq='23' *marker kind='kind 2' code='1017' celsius='20.6' noise='4.795831523312719' note='note note note note note 23' tags='{23,NULL}' attrs='{"i": 23}'
1 row @851546143499472/29253386143484448 device='3' seq='-3' @851546143484448/29253386143484448 *marker kind='kind 0' code='1003' celsius='20.3' noise='1.7320508075688772' @851546143499472/29253386143484448 note='tab\t, quote '', line\n' @851546143484448/29253386143484448 tags='{3,NULL}' attrs='{"i": 3}'
1 row @851546143499472/29253386143484448 device='3' seq='-8' @851546143484448/29253386143484448 *marker kind='kind 2' code='1008' celsius='20.8' noise='2.8284271247461903' @851546143499472/29253386143484448 note='tab\t, quote '', line\n' @851546143484448/29253386143484448 tags='{8,NULL}' attrs='{"i": 8}'
1 row @851546143499472/29253386143484448 device='3' seq='-13' @851546143484448/29253386143484448 *marker kind='kind 1' code='100d' celsius='21.3' noise='3.605551275463989' @851546143499472/29253386143484448 note='tab\t, quote '', line\n' @851546143484448/29253386143484448 tags='{13,NULL}' attrs='{"i": 13}'
1 row @851546143499472/29253386143484448 device='3' seq='-18' @851546143484448/29253386143484448 *marker kind='kind 0' code='1012' celsius='20.1' noise='4.242640687119285' @851546143499472/29253386143484448 note='tab\t, quote '', line\n' @851546143484448/29253386143484448 tags='{18,NULL}' attrs='{"i": 18}'
\.


--
-- Data for Name: keys_store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.keys_store (record) FROM stdin;
1 row @851546143451705 t='é0' bytes='\\x00ff00' address='10.0.0.0/8' u='cfcd2084-95d5-65ef-66e7-dff9f98764da' b='t' i2='-16' i4='-28' i8='4000000000000' f4='1.3333334' f8='-0.5714285714285714' d='1999-12-05' tm='01:02:04' ts='1964-01-01 00:00:00' tz='1971-04-08 23:06:40+00' *marker n='-2.00' v='4'
1 row @851546143451705 t='é0' bytes='\\x00ff00' address='10.0.0.0/8' u='cfcd2084-95d5-65ef-66e7-dff9f98764da' b='t' i2='-12' i4='-56' i8='8000000000000' f4='2.6666667' f8='-1.1428571428571428' d='1999-12-09' tm='01:02:08' ts='1968-01-01 00:00:00' tz='1972-07-14 22:13:20+00' *marker n='-2.00' v='8'
1 row @851546143451705 t='é0' bytes='\\x00ff00' address='10.0.0.0/8' u='cfcd2084-95d5-65ef-66e7-dff9f98764da' b='t' i2='-8' i4='-84' i8='12000000000000' f4='4' f8='-1.7142857142857142' d='1999-12-13' tm='01:02:12' ts='1972-01-01 00:00:00' tz='1973-10-20 21:20:00+00' *marker n='-2.00' v='12'
1 row @851546143451705 t='é0' bytes='\\x00ff00' address='10.0.0.0/8' u='cfcd2084-95d5-65ef-66e7-dff9f98764da' b='t' i2='-4' i4='-112' i8='16000000000000' f4='5.3333335' f8='-2.2857142857142856' d='1999-12-17' tm='01:02:16' ts='1976-01-01 00:00:00' tz='1975-01-26 20:26:40+00' *marker n='-2.00' v='16'
1 row @851546143451705 t='é0' bytes='\\x00ff00' address='10.0.0.0/8' u='cfcd2084-95d5-65ef-66e7-dff9f98764da' b='t' i2='0' i4='-140' i8='20000000000000' f4='6.6666665' f8='-2.857142857142857' d='1999-12-21' tm='01:02:20' ts='1980-01-01 00:00:00' tz='1976-05-03 19:33:20+00' *marker n='-2.00' v='20'
1 row @851546143451705 t='é0' bytes='\\x00ff00' address='10.0.0.0/8' u='cfcd2084-95d5-65ef-66e7-dff9f98764da' b='t' i2='4' i4='-168' i8='24000000000000' f4='8' f8='-3.4285714285714284' d='1999-12-25' tm='01:02:24' ts='1984-01-01 00:00:00' tz='1977-08-09 18:40:00+00' *marker n='-2.00' v='24'
1 row @851546143451705 t='é0' bytes='\\x00ff00' address='10.0.0.0/8' u='cfcd2084-95d5-65ef-66e7-dff9f98764da' b='t' i2='8' i4='-196' i8='28000000000000' f4='9.333333' f8='-4' d='1999-12-29' tm='01:02:28' ts='1988-01-01 00:00:00' tz='1978-11-15 17:46:40+00' *marker n='-2.00' v='28'
1 row @851546143451705 t='é0' bytes='\\x00ff00' address='10.0.0.0/8' u='cfcd2084-95d5-65ef-66e7-dff9f98764da' b='t' i2='12' i4='-224' i8='32000000000000' f4='10.666667' f8='-4.571428571428571' d='2000-01-02' tm='01:02:32' ts='1992-01-01 00:00:00' tz='1980-02-21 16:53:20+00' *marker n='-2.00' v='32'
1 row @851546143451705 t='é0' bytes='\\x00ff00' address='10.0.0.0/8' u='cfcd2084-95d5-65ef-66e7-dff9f98764da' b='t' i2='16' i4='-252' i8='36000000000000' f4='12' f8='-5.142857142857143' d='2000-01-06' tm='01:02:36' ts='1996-01-01 00:00:00' tz='1981-05-29 16:00:00+00' *marker n='-2.00' v='36'
1 row @851546143451705 t='é0' bytes='\\x00ff00' address='10.0.0.0/8' u='cfcd2084-95d5-65ef-66e7-dff9f98764da' b='t' i2='20' i4='-280' i8='40000000000000' f4='13.333333' f8='-5.714285714285714' d='2000-01-10' tm='01:02:40' ts='2000-01-01 00:00:00' tz='1982-09-04 15:06:40+00' *marker n='-2.00' v='40'
1 row @851546143451705 t='é1' bytes='\\x00ff01' address='::1' u='c4ca4238-a0b9-2382-0dcc-509a6f75849b' b='f' i2='-19' i4='-7' i8='1000000000000' f4='0.33333334' f8='-0.14285714285714285' d='1999-12-02' tm='01:02:01' ts='1961-01-01 00:00:00' tz='1970-04-26 17:46:40+00' *marker n='-0.50' v='1'
1 row @851546143451705 t='é1' bytes='\\x00ff01' address='::1' u='c4ca4238-a0b9-2382-0dcc-509a6f75849b' b='f' i2='-15' i4='-35' i8='5000000000000' f4='1.6666666' f8='-0.7142857142857143' d='1999-12-06' tm='01:02:05' ts='1965-01-01 00:00:00' tz='1971-08-02 16:53:20+00' *marker n='-0.50' v='5'
1 row @851546143451705 t='é1' bytes='\\x00ff01' address='::1' u='c4ca4238-a0b9-2382-0dcc-509a6f75849b' b='f' i2='-11' i4='-63' i8='9000000000000' f4='3' f8='-1.2857142857142858' d='1999-12-10' tm='01:02:09' ts='1969-01-01 00:00:00' tz='1972-11-07 16:00:00+00' *marker n='-0.50' v='9'
1 row @851546143451705 t='é1' bytes='\\x00ff01' address='::1' u='c4ca4238-a0b9-2382-0dcc-509a6f75849b' b='f' i2='-7' i4='-91' i8='13000000000000' f4='4.3333335' f8='-1.8571428571428572' d='1999-12-14' tm='01:02:13' ts='1973-01-01 00:00:00' tz='1974-02-13 15:06:40+00' *marker n='-0.50' v='13'
1 row @851546143451705 t='é1' bytes='\\x00ff01' address='::1' u='c4ca4238-a0b9-2382-0dcc-509a6f75849b' b='f' i2='-3' i4='-119' i8='17000000000000' f4='5.6666665' f8='-2.4285714285714284' d='1999-12-18' tm='01:02:17' ts='1977-01-01 00:00:00' tz='1975-05-22 14:13:20+00' *marker n='-0.50' v='17'
1 row @851546143451705 t='é1' bytes='\\x00ff01' address='::1' u='c4ca4238-a0b9-2382-0dcc-509a6f75849b' b='f' i2='1' i4='-147' i8='21000000000000' f4='7' f8='-3' d='1999-12-22' tm='01:02:21' ts='1981-01-01 00:00:00' tz='1976-08-27 13:20:00+00' *marker n='-0.50' v='21'
1 row @851546143451705 t='é1' bytes='\\x00ff01' address='::1' u='c4ca4238-a0b9-2382-0dcc-509a6f75849b' b='f' i2='5' i4='-175' i8='25000000000000' f4='8.333333' f8='-3.5714285714285716' d='1999-12-26' tm='01:02:25' ts='1985-01-01 00:00:00' tz='1977-12-03 12:26:40+00' *marker n='-0.50' v='25'
1 row @851546143451705 t='é1' bytes='\\x00ff01' address='::1' u='c4ca4238-a0b9-2382-0dcc-509a6f75849b' b='f' i2='9' i4='-203' i8='29000000000000' f4='9.666667' f8='-4.142857142857143' d='1999-12-30' tm='01:02:29' ts='1989-01-01 00:00:00' tz='1979-03-11 11:33:20+00' *marker n='-0.50' v='29'
1 row @851546143451705 t='é1' bytes='\\x00ff01' address='::1' u='c4ca4238-a0b9-2382-0dcc-509a6f75849b' b='f' i2='13' i4='-231' i8='33000000000000' f4='11' f8='-4.714285714285714' d='2000-01-03' tm='01:02:33' ts='1993-01-01 00:00:00' tz='1980-06-16 10:40:00+00' *marker n='-0.50' v='33'
1 row @851546143451705 t='é1' bytes='\\x00ff01' address='::1' u='c4ca4238-a0b9-2382-0dcc-509a6f75849b' b='f' i2='17' i4='-259' i8='37000000000000' f4='12.333333' f8='-5.285714285714286' d='2000-01-07' tm='01:02:37' ts='1997-01-01 00:00:00' tz='1981-09-22 09:46:40+00' *marker n='-0.50' v='37'
1 row @851546143451705 t='é2' bytes='\\x00ff02' address='10.0.0.0/8' u='c81e728d-9d4c-2f63-6f06-7f89cc14862c' b='t' i2='-18' i4='-14' i8='2000000000000' f4='0.6666667' f8='-0.2857142857142857' d='1999-12-03' tm='01:02:02' ts='1962-01-01 00:00:00' tz='1970-08-20 11:33:20+00' *marker n='1.00' v='2'
1 row @851546143451705 t='é2' bytes='\\x00ff02' address='10.0.0.0/8' u='c81e728d-9d4c-2f63-6f06-7f89cc14862c' b='t' i2='-14' i4='-42' i8='6000000000000' f4='2' f8='-0.8571428571428571' d='1999-12-07' tm='01:02:06' ts='1966-01-01 00:00:00' tz='1971-11-26 10:40:00+00' *marker n='1.00' v='6'
1 row @851546143451705 t='é2' bytes='\\x00ff02' address='10.0.0.0/8' u='c81e728d-9d4c-2f63-6f06-7f89cc14862c' b='t' i2='-10' i4='-70' i8='10000000000000' f4='3.3333333' f8='-1.4285714285714286' d='1999-12-11' tm='01:02:10' ts='1970-01-01 00:00:00' tz='1973-03-03 09:46:40+00' *marker n='1.00' v='10'
1 row @851546143451705 t='é2' bytes='\\x00ff02' address='10.0.0.0/8' u='c81e728d-9d4c-2f63-6f06-7f89cc14862c' b='t' i2='-6' i4='-98' i8='14000000000000' f4='4.6666665' f8='-2' d='1999-12-15' tm='01:02:14' ts='1974-01-01 00:00:00' tz='1974-06-09 08:53:20+00' *marker n='1.00' v='14'
1 row @851546143451705 t='é2' bytes='\\x00ff02' address='10.0.0.0/8' u='c81e728d-9d4c-2f63-6f06-7f89cc14862c' b='t' i2='-2' i4='-126' i8='18000000000000' f4='6' f8='-2.5714285714285716' d='1999-12-19' tm='01:02:18' ts='1978-01-01 00:00:00' tz='1975-09-15 08:00:00+00' *marker n='1.00' v='18'
1 row @851546143451705 t='é2' bytes='\\x00ff02' address='10.0.0.0/8' u='c81e728d-9d4c-2f63-6f06-7f89cc14862c' b='t' i2='2' i4='-154' i8='22000000000000' f4='7.3333335' f8='-3.142857142857143' d='1999-12-23' tm='01:02:22' ts='1982-01-01 00:00:00' tz='1976-12-21 07:06:40+00' *marker n='1.00' v='22'
1 row @851546143451705 t='é2' bytes='\\x00ff02' address='10.0.0.0/8' u='c81e728d-9d4c-2f63-6f06-7f89cc14862c' b='t' i2='6' i4='-182' i8='26000000000000' f4='8.666667' f8='-3.7142857142857144' d='1999-12-27' tm='01:02:26' ts='1986-01-01 00:00:00' tz='1978-03-29 06:13:20+00' *marker n='1.00' v='26'
1 row @851546143451705 t='é2' bytes='\\x00ff02' address='10.0.0.0/8' u='c81e728d-9d4c-2f63-6f06-7f89cc14862c' b='t' i2='10' i4='-210' i8='30000000000000' f4='10' f8='-4.285714285714286' d='1999-12-31' tm='01:02:30' ts='1990-01-01 00:00:00' tz='1979-07-05 05:20:00+00' *marker n='1.00' v='30'
1 row @851546143451705 t='é2' bytes='\\x00ff02' address='10.0.0.0/8' u='c81e728d-9d4c-2f63-6f06-7f89cc14862c' b='t' i2='14' i4='-238' i8='34000000000000' f4='11.333333' f8='-4.857142857142857' d='2000-01-04' tm='01:02:34' ts='1994-01-01 00:00:00' tz='1980-10-10 04:26:40+00' *marker n='1.00' v='34'
1 row @851546143451705 t='é2' bytes='\\x00ff02' address='10.0.0.0/8' u='c81e728d-9d4c-2f63-6f06-7f89cc14862c' b='t' i2='18' i4='-266' i8='38000000000000' f4='12.666667' f8='-5.428571428571429' d='2000-01-08' tm='01:02:38' ts='1998-01-01 00:00:00' tz='1982-01-16 03:33:20+00' *marker n='1.00' v='38'
1 row @851546143451705 t='é3' bytes='\\x00ff03' address='::1' u='eccbc87e-4b5c-e2fe-2830-8fd9f2a7baf3' b='f' i2='-17' i4='-21' i8='3000000000000' f4='1' f8='-0.42857142857142855' d='1999-12-04' tm='01:02:03' ts='1963-01-01 00:00:00' tz='1970-12-14 05:20:00+00' *marker n='2.50' v='3'
1 row @851546143451705 t='é3' bytes='\\x00ff03' address='::1' u='eccbc87e-4b5c-e2fe-2830-8fd9f2a7baf3' b='f' i2='-13' i4='-49' i8='7000000000000' f4='2.3333333' f8='-1' d='1999-12-08' tm='01:02:07' ts='1967-01-01 00:00:00' tz='1972-03-21 04:26:40+00' *marker n='2.50' v='7'
1 row @851546143451705 t='é3' bytes='\\x00ff03' address='::1' u='eccbc87e-4b5c-e2fe-2830-8fd9f2a7baf3' b='f' i2='-9' i4='-77' i8='11000000000000' f4='3.6666667' f8='-1.5714285714285714' d='1999-12-12' tm='01:02:11' ts='1971-01-01 00:00:00' tz='1973-06-27 03:33:20+00' *marker n='2.50' v='11'
1 row @851546143451705 t='é3' bytes='\\x00ff03' address='::1' u='eccbc87e-4b5c-e2fe-2830-8fd9f2a7baf3' b='f' i2='-5' i4='-105' i8='15000000000000' f4='5' f8='-2.142857142857143' d='1999-12-16' tm='01:02:15' ts='1975-01-01 00:00:00' tz='1974-10-03 02:40:00+00' *marker n='2.50' v='15'
1 row @851546143451705 t='é3' bytes='\\x00ff03' address='::1' u='eccbc87e-4b5c-e2fe-2830-8fd9f2a7baf3' b='f' i2='-1' i4='-133' i8='19000000000000' f4='6.3333335' f8='-2.7142857142857144' d='1999-12-20' tm='01:02:19' ts='1979-01-01 00:00:00' tz='1976-01-09 01:46:40+00' *marker n='2.50' v='19'
1 row @851546143451705 t='é3' bytes='\\x00ff03' address='::1' u='eccbc87e-4b5c-e2fe-2830-8fd9f2a7baf3' b='f' i2='3' i4='-161' i8='23000000000000' f4='7.6666665' f8='-3.2857142857142856' d='1999-12-24' tm='01:02:23' ts='1983-01-01 00:00:00' tz='1977-04-16 00:53:20+00' *marker n='2.50' v='23'
1 row @851546143451705 t='é3' bytes='\\x00ff03' address='::1' u='eccbc87e-4b5c-e2fe-2830-8fd9f2a7baf3' b='f' i2='7' i4='-189' i8='27000000000000' f4='9' f8='-3.857142857142857' d='1999-12-28' tm='01:02:27' ts='1987-01-01 00:00:00' tz='1978-07-23 00:00:00+00' *marker n='2.50' v='27'
1 row @851546143451705 t='é3' bytes='\\x00ff03' address='::1' u='eccbc87e-4b5c-e2fe-2830-8fd9f2a7baf3' b='f' i2='11' i4='-217' i8='31000000000000' f4='10.333333' f8='-4.428571428571429' d='2000-01-01' tm='01:02:31' ts='1991-01-01 00:00:00' tz='1979-10-28 23:06:40+00' *marker n='2.50' v='31'
1 row @851546143451705 t='é3' bytes='\\x00ff03' address='::1' u='eccbc87e-4b5c-e2fe-2830-8fd9f2a7baf3' b='f' i2='15' i4='-245' i8='35000000000000' f4='11.666667' f8='-5' d='2000-01-05' tm='01:02:35' ts='1995-01-01 00:00:00' tz='1981-02-02 22:13:20+00' *marker n='2.50' v='35'
1 row @851546143451705 t='é3' bytes='\\x00ff03' address='::1' u='eccbc87e-4b5c-e2fe-2830-8fd9f2a7baf3' b='f' i2='19' i4='-273' i8='39000000000000' f4='13' f8='-5.571428571428571' d='2000-01-09' tm='01:02:39' ts='1999-01-01 00:00:00' tz='1982-05-11 21:20:00+00' *marker n='2.50' v='39'
\.


--
-- PostgreSQL database dump complete
--


