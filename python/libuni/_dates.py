"""Dates as the stamps of a uni_clock, and back."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._library import ArgumentError, Array, lib

UNIT_NAMES = {
    lib.UNI_CLOCK_SECONDS: "s",
    lib.UNI_CLOCK_DAYS: "day",
    lib.UNI_CLOCK_MONTHS: "month",
    lib.UNI_CLOCK_WORKING_DAYS: "working day",
}
EPOCH, SECOND = np.datetime64(0, "D"), np.timedelta64(1, "s")
DAY, NO_TIME = np.timedelta64(1, "D"), np.timedelta64(0, "s")
MONTH, LONGEST_MONTH = np.timedelta64(1, "M"), 31


def is_pandas(value: object, *classes: str) -> bool:
    """pandas is optional, and whoever holds one of its objects has imported it."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, c) for c in classes))


def is_temporal(values: Any) -> bool:
    """Whether an array, a column or an index holds dates, periods or durations."""
    dtype = getattr(values, "dtype", None)
    return getattr(dtype, "kind", "") in ("M", "m") or is_pandas(dtype, "PeriodDtype")


def time_of_day(dates: Any) -> Any:
    return dates - dates.astype("M8[D]")


def in_month(months: Any, day: int) -> Any:
    """That day of each month, or the last of a shorter one."""
    return np.minimum(
        months.astype("M8[D]") + (day - 1) * DAY, (months + MONTH).astype("M8[D]") - DAY
    )


def day_of_months(dates: Any) -> int | None:
    """The day of the month on which all dates fall, if there is one."""
    days, months = dates.astype("M8[D]"), dates.astype("M8[M]")
    latest = int((days - months).max() // DAY) + 1
    return next((d for d in (LONGEST_MONTH, latest) if (days == in_month(months, d)).all()), None)


def are_working_days(days: Any) -> bool:
    """Whether none is on a weekend, though two or more pass, and most are a working day apart."""
    days = np.unique(days)
    steps = np.busday_count(days[:-1], days[1:])
    weekends = np.count_nonzero(np.diff(days) > steps * DAY)
    return bool(np.is_busday(days).all() and weekends >= 2 and np.mean(steps == 1) > 0.5)


def usual_clock(dates: Any) -> int:
    """The coarsest that loses nothing, as the command chooses it."""
    times = time_of_day(dates)
    if (times != times[0]).any():
        return int(lib.UNI_CLOCK_SECONDS)
    if len(dates) > 1 and day_of_months(dates):
        return int(lib.UNI_CLOCK_MONTHS)
    if are_working_days(dates.astype("M8[D]")):
        return int(lib.UNI_CLOCK_WORKING_DAYS)
    return int(lib.UNI_CLOCK_SECONDS if times[0] else lib.UNI_CLOCK_DAYS)


@dataclass
class Calendar:
    """How a column of times became stamps, and so how later stamps are written."""

    clock: int = lib.UNI_CLOCK_PLAIN
    dtype: Any = None  # NumPy's, of dates or durations
    zone: Any = None
    period: Any = None  # the frequency of pandas's periods
    day: int = 1  # of the month
    time: Any = NO_TIME  # of the day, under a monthly clock

    def times(self, stamps: Array) -> Any:
        if self.dtype is None:
            return stamps
        if self.clock == lib.UNI_CLOCK_MONTHS:
            exact = in_month(np.rint(stamps).astype("i8").astype("M8[M]"), self.day) + self.time
        else:
            if self.clock == lib.UNI_CLOCK_WORKING_DAYS:
                days, share = np.divmod(stamps, 1)
                stamps = (np.busday_offset(EPOCH, days.astype("i8")) - EPOCH) / DAY + share
            counts_days = self.clock in (lib.UNI_CLOCK_DAYS, lib.UNI_CLOCK_WORKING_DAYS)
            seconds = stamps * (DAY / SECOND if counts_days else 1)
            exact = np.rint(seconds * 1e6).astype("i8").astype(f"{self.dtype.kind}8[us]")
        times = exact.astype(self.dtype)
        times = times if (times == exact).all() else exact
        if self.zone is None and self.period is None:
            return times
        index = sys.modules["pandas"].DatetimeIndex(times)
        if self.period is not None:
            return index.to_period(self.period)
        if self.clock == lib.UNI_CLOCK_SECONDS:
            return index.tz_localize("UTC").tz_convert(self.zone)
        first = np.ones(len(index), bool)  # of an hour that the zone repeats
        return index.tz_localize(self.zone, ambiguous=first, nonexistent="shift_forward")


def as_times(values: Any, name: str, calendar: Calendar) -> Any:
    """NumPy's numbers, durations or dates, the last by the local clock."""
    if is_pandas(values, "Series", "Index"):
        index = sys.modules["pandas"].Index(values)
        if is_pandas(index, "PeriodIndex"):
            calendar.period, index = index.freq, index.to_timestamp()
        calendar.zone = getattr(index, "tz", None)
        values = index if calendar.zone is None else index.tz_localize(None)
    times = np.asarray(values)
    if times.dtype.kind in "Mm":
        return times
    for dtype in "f8", "M8[us]":
        try:
            return times.astype(dtype)
        except (TypeError, ValueError):
            continue
    raise ArgumentError(
        f"the time {name!r} holds neither numbers nor ISO dates; convert it with pandas.to_datetime"
    )


def read_times(values: Any, name: str, clock: int | None) -> tuple[Array, Calendar]:
    """New stamps on the given clock, or on the one that suits them. Durations count seconds."""
    calendar = Calendar()
    times = as_times(values, name, calendar)
    if times.ndim != 1 or not times.size:
        raise ArgumentError(f"the time {name!r} has the shape {times.shape}, and must be a column")
    if (missing := np.isnan(times)).any():
        raise ArgumentError(f"the time {name!r} is missing in row {missing.argmax()}")
    dated = times.dtype.kind == "M"
    if clock is not None and dated != (clock != lib.UNI_CLOCK_PLAIN):
        has, wants = ("dates", "numbers") if dated else ("numbers", "dates")
        raise ArgumentError(
            f"the time {name!r} holds {has}, but the model or first run has {wants}"
        )
    if times.dtype.kind == "f":
        return times, calendar
    calendar.dtype = times.dtype
    if not dated:
        return times / SECOND, calendar

    if np.datetime_data(times.dtype)[0] in "YMW":
        times = times.astype("M8[D]")
    calendar.clock = usual_clock(times) if clock is None else clock
    if calendar.clock == lib.UNI_CLOCK_MONTHS:
        calendar.day, calendar.time = day_of_months(times) or 1, time_of_day(times[-1])
        return times.astype("M8[M]").astype("i8").astype(float), calendar
    if calendar.clock == lib.UNI_CLOCK_WORKING_DAYS:
        days = times.astype("M8[D]")
        if not (working := np.is_busday(days)).all():
            raise ArgumentError(
                f"row {working.argmin()} of the time {name!r} is on a weekend, but the model or "
                "first run counts working days"
            )
        return np.busday_count(EPOCH, days) + time_of_day(times) / DAY, calendar
    if calendar.clock == lib.UNI_CLOCK_DAYS:
        return (times - EPOCH) / DAY, calendar
    if calendar.zone is not None:
        times = np.asarray(sys.modules["pandas"].Index(values).tz_convert(None))
    whole = times.astype("M8[s]")  # nanoseconds since 1970 do not fit in a double
    return (whole - EPOCH) / SECOND + (times - whole) / SECOND, calendar
