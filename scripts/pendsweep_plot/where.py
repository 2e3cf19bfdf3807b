"""--where: narrows a view to the values that the user names."""

from __future__ import annotations

import math
import re

import numpy as np

from .errors import BadInput
from .view import Array, View

TOLERANCE = 1e-5  # relative: a value copied from a table or a caption finds its point
UNITS = {"deg": math.pi / 180, "°": math.pi / 180, "rad": 1.0, "s": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6}
FACTOR = r"(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|pi)"
NUMBER = re.compile(rf"([-+]?)({FACTOR}(?:[*/]?{FACTOR}){{0,3}}?)(?:({'|'.join(UNITS)})(?:/s)?)?")


def parse_number(text: str) -> float:
    """Reads what a config does: 0.5, 30 deg, -2*pi, 2/3, 5 ms."""
    match = NUMBER.fullmatch(text.replace(" ", "")) if len(text) < 64 else None
    if not match:
        raise ValueError(text)
    value = -1.0 if match[1] == "-" else 1.0
    for operator, factor in re.findall(rf"([*/]?)({FACTOR})", match[2]):
        number = math.pi if factor == "pi" else float(factor)
        value = value / number if operator == "/" else value * number
    return value * UNITS.get(match[3], 1.0)


def distance(values: Array, condition: str) -> Array:
    """How far each value is from the condition's: 0 or 1 for text."""
    text = condition.partition("=")[2].strip()
    if values.dtype.kind in "OU":
        return np.asarray(values != text, float)
    try:
        wanted = parse_number(text)
    except (ValueError, ZeroDivisionError):
        raise BadInput(f"--where {condition}: `{text}` is not a number") from None
    return np.asarray(np.abs(values - wanted) / (abs(wanted) or 1e-9))


def matching(view: View, name: str, condition: str) -> Array:
    """The file's indices of the axis's nearest value, which must be near enough."""
    (dim,) = view.result.dims[name]
    nearest, least = None, math.inf
    found: list[Array] = []
    for block in view.blocks([dim]):
        values = block.read(name, dim)
        gaps = distance(values, condition)
        if nearest is None or gaps.min() < least:
            nearest, least, found = values[gaps.argmin()], gaps.min(), []
        found.append(np.asarray(block.picks[dim])[gaps == least])
    if least <= (0 if values.dtype.kind in "iu" else TOLERANCE):
        return np.concatenate(found)
    hint = f"it has {', '.join(values)}" if isinstance(nearest, str) else f"the nearest is {nearest:.6g}"
    raise BadInput(f"--where {condition}: `{name}` has no such value; {hint}")


def narrow(view: View, conditions: list[str]) -> View:
    """Conditions on one key are alternatives; those on different keys must all hold."""
    by_name: dict[str, list[str]] = {}
    for condition in (part for text in conditions for part in text.split(",")):
        key, equals, _ = condition.partition("=")
        if not equals:
            raise BadInput(f"--where {condition}: expected KEY=VALUE; repeat the key to keep several values")
        by_name.setdefault(re.sub(r"^(parameters|solver)\.", "", key.strip()), []).append(condition)
    for name, alternatives in by_name.items():
        if name in view.result.fixed:
            fixed = np.array([view.value(name)])
            if any(distance(fixed, condition)[0] <= TOLERANCE for condition in alternatives):
                continue
        (dim,) = view.result.dims[view.result.axis(name)]
        found = [matching(view, name, condition) for condition in alternatives]
        view = view.keep(dim, np.unique(np.concatenate(found)))
    return view
