"""A moment as an instructor types it. One that can be read two ways is refused."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz

EXAMPLE = '"2027-03-01 23:59 Europe/Oslo"'
PLACES = {
    "America/Los_Angeles": "PST PDT PT",
    "America/Denver": "MST MDT MT",
    "America/Chicago": "CDT CT",
    "America/New_York": "EST EDT ET",
    "America/Anchorage": "AKST AKDT",
    "Pacific/Honolulu": "HST",
    "Europe/Lisbon": "WET WEST",
    "Europe/Berlin": "CET CEST",
    "Europe/Athens": "EET EEST",
    "Africa/Johannesburg": "SAST",
    "Asia/Tokyo": "JST",
    "Asia/Seoul": "KST",
    "Asia/Hong_Kong": "HKT",
    "Australia/Sydney": "AEST AEDT",
    "Pacific/Auckland": "NZST NZDT",
}
_OFFSET = r"(?i)(?:\s*(?:UTC|GMT)\s*|\s+|(?<=:\d\d))([+\u2212-])(\d{1,2})(?::?([0-5]\d))?$"
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def parse_moment(text: str, default_zone: str = "", *, day_starts: bool = False) -> datetime:
    """An aware datetime. Raises ValueError, with the remedy.

    A day alone means its last second, or with `day_starts` its first.
    """
    text = re.sub(r"(?<= )(\d\d?)\.(\d\d)(?![.\d])", r"\1:\2", " ".join(text.split()))  # 11.59pm
    rest, zone, short = _split_zone(text)
    zone = zone or (zone_named(default_zone) if default_zone else tz.tzlocal())
    moment = _wall_clock(rest, day_starts).replace(tzinfo=zone)
    if not tz.datetime_exists(moment) or moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ValueError("the clocks change at that hour; give an offset, such as +01:00")
    if len(short) > 2 and moment.tzname() != short:
        raise ValueError(
            f"on that day {zone} is on {moment.tzname()}, not {short}; name the place, or give "
            "an offset"
        )
    return moment


def zone_named(name: str) -> tzinfo:
    found = {each.casefold(): each for each in available_timezones()}.get(name.casefold())
    if not found:
        raise ValueError(f"there is no time zone {name!r}; name one such as Europe/Oslo")
    return ZoneInfo(found)


def _split_zone(text: str) -> tuple[str, tzinfo | None, str]:
    """The text before the zone, the zone, and its abbreviation if it was given as one."""
    rest, _, last = text.rpartition(" ")
    if re.fullmatch(r"[A-Za-z]+/[A-Za-z][\w/+-]+", last):
        return rest, zone_named(last), ""
    if found := re.search(_OFFSET, text):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        if offset > timedelta(hours=14):
            raise ValueError(f"{found[0].strip()} is not the offset of any time zone")
        return text[: found.start()], timezone(offset if found[1] == "+" else -offset), ""
    if found := re.search(r"(?i)(?<=[\d ])(Z|UTC|GMT)$", text):
        return text[: found.start()], UTC, ""
    for place, abbreviations in PLACES.items():
        if last.upper() in abbreviations.split():
            return rest, ZoneInfo(place), last.upper()
    if last.upper() == "AOE":
        return rest, timezone(timedelta(hours=-12)), ""
    if re.fullmatch(r"(?i)[a-z]{1,3}[sd]t", last):
        raise ValueError(f"{last} is unknown, or names several time zones; name a place or offset")
    return text, None, ""


def _wall_clock(text: str, day_starts: bool) -> datetime:
    def read(default: datetime, dayfirst: bool = False) -> datetime:
        def no_zone(name: str | None, offset: int | None) -> None:
            if name or offset is not None:
                raise ValueError

        try:
            return parser.parse(text, default=default, dayfirst=dayfirst, tzinfos=no_zone)
        except (ValueError, OverflowError):
            raise ValueError("it is not a date and time") from None

    early, late = datetime(2001, 1, 1), datetime(2004, 12, 31, 23, 59, 59)
    moment, other = read(early), read(late)
    if moment.date() != other.date() or str(moment.year) not in text:
        raise ValueError("it needs a day, a month and a four-digit year")
    if not 2000 <= moment.year < 2200:
        raise ValueError(f"the year {moment.year} is too far off")
    year_first = re.match(r"(?i)([a-z]+,? )?\d{4}", text)
    if not year_first and read(early, dayfirst=True) != moment:
        raise ValueError("its day and month could be either way round")
    named = re.search(rf"(?i)\b({'|'.join(_DAYS)})", text)
    if named and _DAYS.index(named[1].lower()) != moment.weekday():
        raise ValueError(f"that date is a {moment:%A}")
    return moment if day_starts or moment.hour == other.hour else other


def stored(moment: datetime) -> datetime:
    """As nbgrader keeps it: UTC, with no zone."""
    return moment.astimezone(UTC).replace(tzinfo=None)


def in_zone(moment: datetime, zone: str = "") -> datetime:
    """A stored moment in `zone`, or in this machine's."""
    return moment.replace(tzinfo=UTC).astimezone(zone_named(zone) if zone else None)


def in_words(moment: datetime, zone: str = "") -> str:
    """A moment in its own zone and in UTC. A stored one is shown in `zone`, or this machine's."""
    if moment.tzinfo is None:
        moment = in_zone(moment, zone)
    clock = "%H:%M:%S" if moment.second else "%H:%M"
    local = f"{moment:%A} {moment.day} {moment:%B %Y}, {moment:{clock} %Z}"
    return f"{local} ({stored(moment):%Y-%m-%d {clock}} UTC)" if moment.utcoffset() else local
