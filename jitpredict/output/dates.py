"""Dates as they are shown, in UTC."""

import time


def iso_date(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(seconds))


def day(seconds: float) -> str:
    return iso_date(seconds).partition("T")[0]
