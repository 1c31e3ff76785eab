/*
 * zone.c
 *	  The time zones of timestamps, as Cassandra reads them.
 *
 * To PostgreSQL an abbreviation is an offset.  To Cassandra it is a place, whose
 * clocks change: PST in July is Pacific Daylight Time.
 */
#include "postgres.h"

#include "pgtime.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "src/cql/types/value.h"
#include "src/cql/types/zone.h"

typedef struct Place
{
	const char *zone;
	const char *names;
} Place;

/* As Cassandra 5.0 has them on Java 17. */
static const Place abbreviations[] = {
	{"Africa/Abidjan", "ATT GHST IST IT UT GMT0"},
	{"Africa/Johannesburg", "SAST SAT"},
	{"Africa/Lagos", "WAST WAT"},
	{"Africa/Maputo", "CAST CAT"},
	{"Africa/Nairobi", "EAT"},
	{"America/Argentina/Buenos_Aires", "ARST ART"},
	{"America/Asuncion", "PYST PYT"},
	{"America/Bogota", "COST COT"},
	{"America/Caracas", "VEST VET"},
	{"America/Cayenne", "GFST GFT"},
	{"America/Chicago", "CDT CST CT CST6CDT"},
	{"America/Denver", "MDT MST MST7MDT"},
	{"America/Guayaquil", "ECST ECT"},
	{"America/Guyana", "GYST GYT"},
	{"America/Halifax", "ADT AST AT"},
	{"America/Juneau", "AKDT AKST AKT"},
	{"America/La_Paz", "BOST BOT"},
	{"America/Lima", "PEST PET"},
	{"America/Los_Angeles", "PDT PST PT PST8PDT"},
	{"America/Manaus", "AMST AMT"},
	{"America/Miquelon", "PMDT PMST PMT"},
	{"America/Montevideo", "UYST UYT"},
	{"America/New_York", "EDT EST ET EST5EDT"},
	{"America/Noronha", "FNST FNT"},
	{"America/Nuuk", "WGST WGT"},
	{"America/Paramaribo", "SRST SRT"},
	{"America/Rio_Branco", "ACST ACT"},
	{"America/Sao_Paulo", "BRST BRT"},
	{"America/Scoresbysund", "EGST EGT"},
	{"America/St_Johns", "NDT NST NT"},
	{"Antarctica/Davis", "DAVST DAVT"},
	{"Antarctica/Mawson", "MAWST MAWT"},
	{"Antarctica/Palmer", "CLST CLT"},
	{"Antarctica/Rothera", "ROTST ROTT"},
	{"Antarctica/Vostok", "VOSST VOST"},
	{"Asia/Almaty", "ALMST ALMT QOSST QOST"},
	{"Asia/Anadyr", "ANAST ANAT"},
	{"Asia/Aqtobe", "AQTST AQTT ORAST ORAT QYZST QYZT"},
	{"Asia/Ashgabat", "TMST TMT"},
	{"Asia/Baku", "AZST AZT"},
	{"Asia/Bangkok", "CIT CXST CXT ICST ICT"},
	{"Asia/Bishkek", "KGST KGT"},
	{"Asia/Dhaka", "BDST BDT"},
	{"Asia/Dili", "TLST TLT"},
	{"Asia/Dubai", "REST RET SCST SCT"},
	{"Asia/Dushanbe", "TJST TJT"},
	{"Asia/Hong_Kong", "HKST HKT"},
	{"Asia/Hovd", "HOVST HOVT"},
	{"Asia/Irkutsk", "IRKST IRKT"},
	{"Asia/Jakarta", "WIB WIST"},
	{"Asia/Jayapura", "EIST WIT"},
	{"Asia/Kabul", "AFST AFT"},
	{"Asia/Kamchatka", "PETST PETT"},
	{"Asia/Karachi", "PKST PKT"},
	{"Asia/Kathmandu", "NPST NPT"},
	{"Asia/Kolkata", "IDT"},
	{"Asia/Krasnoyarsk", "KRAST KRAT"},
	{"Asia/Kuching", "BNST BNT MYST MYT"},
	{"Asia/Magadan", "MAGST MAGT"},
	{"Asia/Makassar", "CIST WITA"},
	{"Asia/Novosibirsk", "NOVST NOVT"},
	{"Asia/Omsk", "OMSST OMST"},
	{"Asia/Riyadh", "SYOST SYOT"},
	{"Asia/Sakhalin", "SAKST SAKT"},
	{"Asia/Seoul", "KDT KST KT"},
	{"Asia/Singapore", "SGST SGT"},
	{"Asia/Srednekolymsk", "SREDT SRET"},
	{"Asia/Tashkent", "UZST UZT"},
	{"Asia/Tbilisi", "GEST GET"},
	{"Asia/Tehran", "IRDT IRST IRT"},
	{"Asia/Thimphu", "BTST BTT"},
	{"Asia/Tokyo", "JDT JST JT"},
	{"Asia/Ulaanbaatar", "CHOST CHOT ULAST ULAT"},
	{"Asia/Urumqi", "XJDT XJT"},
	{"Asia/Vladivostok", "VLAST VLAT"},
	{"Asia/Yakutsk", "YAKST YAKT"},
	{"Asia/Yangon", "CCST CCT MMST MMT"},
	{"Asia/Yekaterinburg", "YEKST YEKT"},
	{"Atlantic/Azores", "AZOST AZOT"},
	{"Atlantic/Canary", "WEST WET"},
	{"Atlantic/Cape_Verde", "CVST CVT"},
	{"Atlantic/South_Georgia", "GDT GST GT"},
	{"Atlantic/Stanley", "FKST FKT"},
	{"Australia/Adelaide", "ACDT"},
	{"Australia/Eucla", "ACWDT ACWST ACWT"},
	{"Australia/Lord_Howe", "LHDT LHST LHT"},
	{"Australia/Perth", "AWDT AWST AWT"},
	{"Australia/Sydney", "AEDT AEST AET"},
	{"Europe/Bucharest", "EEST EET"},
	{"Europe/Istanbul", "TRST TRT"},
	{"Europe/Moscow", "MSD MSK MT"},
	{"Europe/Paris", "CEST CET MEST MET"},
	{"Europe/Samara", "SAMST SAMT"},
	{"Indian/Chagos", "IOST IOT"},
	{"Indian/Maldives", "MVST MVT TFST TFT"},
	{"Indian/Mauritius", "MUST MUT"},
	{"Pacific/Apia", "WSDT WSST WST"},
	{"Pacific/Auckland", "NZDT NZST NZT"},
	{"Pacific/Bougainville", "BST BT"},
	{"Pacific/Chatham", "CHADT CHAST CHAT"},
	{"Pacific/Easter", "EASST EAST"},
	{"Pacific/Efate", "VUST VUT"},
	{"Pacific/Fakaofo", "TKST TKT"},
	{"Pacific/Fiji", "FJST FJT"},
	{"Pacific/Galapagos", "GALST GALT"},
	{"Pacific/Gambier", "GAMST GAMT"},
	{"Pacific/Guadalcanal", "PONST PONT SBST SBT"},
	{"Pacific/Guam", "CHDT CHST CHT"},
	{"Pacific/Honolulu", "HADT HAST HAT HDT HST"},
	{"Pacific/Kanton", "PHOST PHOT"},
	{"Pacific/Kiritimati", "LINST LINT"},
	{"Pacific/Kosrae", "KOSST KOST"},
	{"Pacific/Marquesas", "MARST MART"},
	{"Pacific/Nauru", "NRST NRT"},
	{"Pacific/Niue", "NUST NUT"},
	{"Pacific/Norfolk", "NFST NFT"},
	{"Pacific/Noumea", "NCST NCT"},
	{"Pacific/Pago_Pago", "SDT SST ST"},
	{"Pacific/Palau", "PWST PWT"},
	{"Pacific/Port_Moresby", "CHUST CHUT DDUST DDUT PGST PGT"},
	{"Pacific/Rarotonga", "CKHST CKT"},
	{"Pacific/Tahiti", "TAHST TAHT"},
	{"Pacific/Tarawa", "GILST GILT MHST MHT TVST TVT WAKST WAKT WFST WFT"},
	{"Pacific/Tongatapu", "TOST TOT"},
};

/* Those for which that is not the place that most people mean. */
static const char surprises[] = "ACST ACT BST BT GST IDT IST IT MT";

/* Each is followed by "Time", "Standard Time", "Daylight Time" or "Summer Time". */
static const Place long_names[] = {
	{"Africa/Abidjan", "Greenwich Mean"},
	{"Africa/Abidjan", "Coordinated Universal"},
	{"America/Chicago", "Central"},
	{"America/Denver", "Mountain"},
	{"America/Los_Angeles", "Pacific"},
	{"America/New_York", "Eastern"},
	{"Asia/Kolkata", "India"},
	{"Asia/Seoul", "Korean"},
	{"Asia/Shanghai", "China"},
	{"Asia/Tokyo", "Japan"},
	{"Atlantic/Canary", "Western European"},
	{"Australia/Sydney", "Australian Eastern"},
	{"Europe/Bucharest", "Eastern European"},
	{"Europe/Moscow", "Moscow"},
	{"Europe/Paris", "Central European"},
};

static bool
has_word(const char *words, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = words; *at != '\0'; at += strspn(at, " "))
	{
		size_t own = strcspn(at, " ");

		if (own == length && pg_strncasecmp(at, word, length) == 0)
			return true;
		at += own;
	}
	return false;
}

static bool
is_long_name(const char *name, const char *start)
{
	static const char *const endings[] = {" Time", " Standard Time", " Daylight Time",
										  " Summer Time"};

	for (size_t i = 0; i < lengthof(endings) && pg_strncasecmp(name, start, strlen(start)) == 0;
		 i++)
	{
		if (pg_strcasecmp(name + strlen(start), endings[i]) == 0)
			return true;
	}
	return false;
}

/* The zone that a name stands for, or NULL. */
static const char *
find_place(const char *name)
{
	for (size_t i = 0; i < lengthof(abbreviations); i++)
	{
		if (has_word(abbreviations[i].names, name))
			return abbreviations[i].zone;
	}
	for (size_t i = 0; i < lengthof(long_names); i++)
	{
		if (is_long_name(name, long_names[i].names))
			return long_names[i].zone;
	}
	return NULL;
}

/* A time that the clocks skip or repeat has the offset from before they changed. */
static int64
offset_at(pg_tz *zone, Timestamp local)
{
	pg_time_t seconds = cql_floor_divide(local, USECS_PER_SEC) + (CQL_EPOCH_USECS / USECS_PER_SEC);
	pg_time_t day_before = seconds - SECS_PER_DAY;
	pg_time_t change;
	long offsets[2] = {0, 0};
	int is_summer[2];
	bool changes = pg_next_dst_boundary(&day_before, &offsets[0], &is_summer[0], &change,
										&offsets[1], &is_summer[1], zone) > 0;

	return offsets[changes && seconds >= change + Max(offsets[0], offsets[1])] * USECS_PER_SEC;
}

bool
cql_apply_zone_name(const char *name, Timestamp *time)
{
	const char *place = *name != '\0' ? find_place(name) : NULL;

	/* PostgreSQL would read "UTC+1" as POSIX does, west of Greenwich. */
	if (place == NULL && strpbrk(name, "0123456789 ") != NULL)
		return false;
	if (place != NULL && has_word(surprises, name))
		ereport(WARNING,
				errmsg("time zone \"%s\" is read as %s, as Cassandra reads it", name, place),
				errhint("Write an offset, or a name such as Europe/London."));

	pg_tz *zone = *name == '\0' ? session_timezone : pg_tzset(place ? place : name);

	if (zone != NULL)
		*time -= offset_at(zone, *time);
	else
		*time = DatumGetTimestampTz(DirectFunctionCall2(timestamp_zone, CStringGetTextDatum(name),
														TimestampGetDatum(*time)));
	return true;
}
