from datetime import datetime

import pytest

from readback.course.deadlines import in_words, parse_moment, stored

MEANS = {
    "2027-03-01 23:59 -0800": "2027-03-02 07:59",
    "2027-03-01 23:59 PST": "2027-03-02 07:59",
    "2027-03-01 23:59 Europe/Oslo": "2027-03-01 22:59",
    "2027-07-01 23:59 europe/oslo": "2027-07-01 21:59",
    "2027-03-01T23:59+05:30": "2027-03-01 18:29",
    "2027-03-01T23:59:00Z": "2027-03-01 23:59",
    "2027-03-01 23:59 UTC+1": "2027-03-01 22:59",
    "2027-03-01 23:59 Etc/GMT+1": "2027-03-02 00:59",
    "2027-03-01 23:59 America/Port-au-Prince": "2027-03-02 04:59",
    "2027-03-01 11.59pm UTC": "2027-03-01 23:59",
    "25.03.2027 23.59 UTC": "2027-03-25 23:59",
    "2027-07-01 5pm ET": "2027-07-01 21:00",
    "Mon 1 March 2027, 11:59 pm EST": "2027-03-02 04:59",
    "25/03/2027 12:00 UTC": "2027-03-25 12:00",
    "2027-03-01 UTC": "2027-03-01 23:59:59",
    "2027-03-01": "2027-03-01 14:59:59",
    "2027-03-01 09:00": "2027-03-01 00:00",
}
REFUSED = {
    "01/03/2027 23:59 UTC": "either way round",
    "2027-03-01 23:59 CST": "several time zones",
    "2027-03-01 23:59 IST": "several time zones",
    "2027-07-01 23:59 PST": "is on PDT",
    "2027-10-31 02:30 Europe/Oslo": "clocks change",
    "2027-03-28 02:30 Europe/Oslo": "clocks change",
    "2027-03-01 23:59 Europe/Olso": "no time zone",
    "2027-03-01 23:59 +2500": "not the offset",
    "2027-03-01 23:59 -0800 PST": "not a date",
    "2027-03-01 23:59 MSK": "not a date",
    "1 March 23:59": "four-digit year",
    "01-03-27": "four-digit year",
    "March 2027": "needs a day",
    "Friday 1 March 2027": "is a Monday",
    "2027-02-30": "not a date",
    "2027-13-01": "not a date",
    "9999-12-31 23:59 -0800": "too far off",
    "soon": "not a date",
    "": "not a date",
}


@pytest.mark.parametrize("text", MEANS)
def test_a_deadline_is_the_right_instant(text):
    assert stored(parse_moment(text, "Asia/Tokyo")) == datetime.fromisoformat(MEANS[text])


@pytest.mark.parametrize("text", REFUSED)
def test_an_unclear_deadline_is_refused(text):
    with pytest.raises(ValueError, match=REFUSED[text]):
        parse_moment(text)


def test_a_deadline_is_echoed_in_its_own_zone_and_in_utc():
    words = "Monday 1 March 2027, 23:59 PST (2027-03-02 07:59 UTC)"
    moment = parse_moment("2027-03-01 23:59 PST")
    assert in_words(moment) == in_words(stored(moment), "America/Los_Angeles") == words
