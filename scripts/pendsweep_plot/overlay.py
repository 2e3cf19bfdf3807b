"""A trajectory from the user's own simulator: a CSV file with a time and a position."""

from __future__ import annotations

import codecs
import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .errors import BadInput
from .view import Array

LARGEST = 200 << 20  # bytes
HEADER_LINES = 50  # a title may stand above the header
TIME_NAMES = ("time", "t")
UNITS = {
    "s": {"s": 1.0, "sec": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6},
    "rad": {"rad": 1.0, "deg": math.pi / 180, "°": math.pi / 180},
    "m": {"m": 1.0, "cm": 1e-2, "mm": 1e-3},
}
HEADING = re.compile(
    r"(.*?)(?:\[([^\[\]\d]*)\]|(?<!^der)\(([^()]*)\))?", re.DOTALL
)  # der(x) and x[1] have no unit


@dataclass(frozen=True)
class Overlay:
    label: str
    time: Array
    position: Array


def split_source(source: str) -> tuple[Path, str | None]:
    """FILE or FILE:COLUMN."""
    path, colon, column = source.rpartition(":")
    return (Path(path), column) if colon and not Path(source).exists() else (Path(source), None)


def read_lines(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST + 1)
    except OSError as error:
        raise BadInput(f"--overlay {path}: {error.strerror}") from error
    if len(content) > LARGEST:
        raise BadInput(f"--overlay {path}: over {LARGEST >> 20} MB; keep fewer rows or columns")
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    if "\0" in text:
        raise BadInput(f"--overlay {path}: not a text file; save the run as CSV")
    return text.splitlines()


def split_heading(heading: str) -> tuple[str, str]:
    """ "Theta [deg]" gives ("theta", "deg")."""
    match = HEADING.fullmatch(heading.strip().lower())
    assert match
    return match[1].strip(), (match[2] or match[3] or "").strip()


def find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    """The first line with a column of times, and its delimiter."""
    for number, line in enumerate(lines[:HEADER_LINES]):
        for delimiter in "\t;,":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if len(cells) > 1 and any(split_heading(cell)[0] in TIME_NAMES for cell in cells):
                return number, delimiter
    raise BadInput(f"--overlay {path}: no header with `time` and a second column, such as `time,theta`")


def find_column(path: Path, header: list[str], clock: int, asked: str | None, usual: str) -> int:
    """By the whole name, else by the last part of a dotted one, else the only column beside the time."""
    names = {i: split_heading(cell)[0] for i, cell in enumerate(header) if cell.strip() and i != clock}
    wanted = split_heading(asked or usual)[0]
    found = [i for i, name in names.items() if name == wanted]
    found = found or [i for i, name in names.items() if name.endswith(f".{wanted}")]
    if not found and not asked and len(names) == 1:
        found = list(names)
    if len(found) != 1:
        choices = ", ".join(header[i].strip() for i in (found or list(names))[:20])
        problem = "several columns match" if found else "no column is named"
        raise BadInput(f"--overlay {path}: {problem} `{wanted}`; write {path}:COLUMN with one of {choices}")
    return found[0]


def unit_factor(path: Path, heading: str, units: str) -> float:
    given = split_heading(heading)[1] or units
    known = UNITS.get(units, {units: 1.0})
    if given not in known:
        raise BadInput(f"--overlay {path}: `{heading.strip()}` must be in {', '.join(known)}")
    return known[given]


def read_rows(
    path: Path, lines: list[str], first: int, delimiter: str, columns: list[int]
) -> Iterator[float]:
    """Yields time and position in turn."""
    reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True)
    header, latest = next(reader), -math.inf
    for cells in reader:
        place = f"{path}:{first + reader.line_num}"
        if not "".join(cells).strip():
            continue
        if len(cells) <= max(columns) or "".join(cells[len(header) :]).strip():
            raise BadInput(f"{place}: {len(cells)} cells under {len(header)} headings")
        for column in columns:
            try:
                value = float(cells[column].replace(",", ".").replace("−", "-"))
            except ValueError:
                raise BadInput(f"{place}: {header[column]}: `{cells[column][:40]}` is not a number") from None
            if column == columns[0]:
                if not latest <= value < math.inf:
                    raise BadInput(
                        f"{place}: the time {value:g} does not follow {latest:g}; give one run a file"
                    )
                latest = value
            yield value


def read_overlay(source: str, position: str, units: str) -> Overlay:
    """Returns SI values, whatever units the headings name."""
    path, asked = split_source(source)
    lines = read_lines(path)
    try:
        first, delimiter = find_header(path, lines)
        header = next(csv.reader([lines[first]], delimiter=delimiter, skipinitialspace=True))
        clock = next(i for i, cell in enumerate(header) if split_heading(cell)[0] in TIME_NAMES)
        columns = [clock, find_column(path, header, clock, asked, position)]
        factors = [unit_factor(path, header[i], unit) for i, unit in zip(columns, ("s", units))]
        rows = np.fromiter(read_rows(path, lines, first, delimiter, columns), float).reshape(-1, 2) * factors
    except csv.Error as error:
        raise BadInput(f"--overlay {path}: {error}") from error
    if not len(rows):
        raise BadInput(f"--overlay {path}: no rows under the header")
    return Overlay(f"{path.name}:{asked}" if asked else path.name, rows[:, 0], rows[:, 1])
