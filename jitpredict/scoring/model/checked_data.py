"""Checked reading of the plain data in a model file. Anything unexpected is a ValueError."""

import sys
from array import array
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable
from math import isfinite
from typing import Any, TypeVar

Kind = TypeVar("Kind")
_LARGEST = 1e30
LARGEST_INT = 30_000_000_000
"""Whole numbers are counts and dates, and every platform can show a date up to this."""


def field(data: Any, name: str, kind: type[Kind]) -> Kind:
    if not isinstance(data, dict) or name not in data:
        raise ValueError(f"`{name}` is missing")
    return checked(data[name], kind, name)


def checked(value: Any, kind: type[Kind], name: str) -> Kind:
    if type(value) in (int, float) and not abs(value) < _LARGEST:
        raise ValueError(f"`{name}` is out of range")
    if kind is int and type(value) is int and not 0 <= value <= LARGEST_INT:
        raise ValueError(f"`{name}` is out of range")
    if kind is float and type(value) is int:
        value = float(value)
    if type(value) is not kind:
        raise ValueError(f"`{name}` is not of type {kind.__name__}")
    return value


def items(data: Any, name: str, kind: type[Kind]) -> list[Kind]:
    return [checked(value, kind, name) for value in field(data, name, list)]


def encode(typecode: str, values: Iterable[Any]) -> str:
    """Numbers as little-endian base64, which loads fifty times faster than a JSON list."""
    packed = array(typecode, values)
    if sys.byteorder == "big":
        packed.byteswap()
    return b2a_base64(packed, newline=False).decode()


def decode(data: Any, name: str, typecode: str) -> "array[Any]":
    values = array(typecode, a2b_base64(field(data, name, str), strict_mode=True))
    if sys.byteorder == "big":
        values.byteswap()
    if typecode == "f" and not isfinite(sum(values)):
        raise ValueError(f"`{name}` holds a number that is not finite")
    return values
