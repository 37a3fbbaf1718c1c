from datetime import date, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from tmgui.core.clock import Clock, to_milliseconds, zone_at
from tmgui.core.units import DAY, HOUR

ZONES = ["Pacific/Auckland", "Pacific/Honolulu", "Asia/Kathmandu", "America/Santiago", "UTC"]


def at(text):
    return to_milliseconds(datetime.fromisoformat(text))


def test_a_day_is_23_hours_when_the_clocks_go_forward():
    start, end = Clock([(0, "Europe/Lisbon")]).day_span(date(2025, 3, 30))
    assert (start, end - start) == (at("2025-03-30T00:00Z"), 23 * HOUR)


def test_a_flight_west_makes_a_long_day():
    clock = Clock([(0, "Europe/Lisbon"), (at("2025-06-02T18:00Z"), "America/New_York")])
    start, end = clock.day_span(date(2025, 6, 2))
    assert end - start == 29 * HOUR
    assert clock.iso(start) == "2025-06-02T00:00:00+01:00"
    assert clock.iso(end + 5) == "2025-06-03T00:00:00.005-04:00"


@given(
    st.lists(st.tuples(st.integers(0, 120), st.sampled_from(ZONES)), max_size=5),
    st.integers(0, 120),
)
def test_every_moment_is_in_exactly_one_day(moves, hour):
    base = at("2025-09-04T00:00Z")
    clock = Clock([(base + when * HOUR, zone) for when, zone in moves])
    moment = base + hour * HOUR
    days = [date(2025, 9, 1) + timedelta(offset) for offset in range(12)]
    holding = [day for day in days if clock.day_span(day)[0] <= moment < clock.day_span(day)[1]]
    assert holding == [clock.day_of(moment)]
    assert all(0 <= clock.day_span(day)[1] - clock.day_start(day) <= 2 * DAY for day in days)


def test_zones_come_from_positions():
    assert zone_at(39.98, 116.31) == "Asia/Shanghai"
