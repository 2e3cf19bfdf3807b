"""Markdown tables of figures, each beside its target."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Target:
    bound: float
    is_minimum: bool

    def is_met(self, figure: float) -> bool:
        return figure >= self.bound if self.is_minimum else figure <= self.bound


def at_least(bound: float) -> Target:
    return Target(bound, is_minimum=True)


def at_most(bound: float) -> Target:
    return Target(bound, is_minimum=False)


def rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6))
    unit, size = next(((unit, size) for unit, size in units if seconds >= size), ("ns", 1e-9))
    return f"{rounded(seconds / size)} {unit}"


@dataclass
class Table:
    title: str
    caption: str
    columns: tuple[str, ...]  # the first names the row
    rows: list[tuple[str, ...]] = field(default_factory=list)  # may end in a target and a verdict
    notes: list[str] = field(default_factory=list)

    def add(self, *cells: str, figure: float, unit: str, target: Target | None = None) -> None:
        """A row whose last column is `figure`."""
        row = (*cells, rounded(figure) + unit)
        if target:
            bound = f"{'≥' if target.is_minimum else '≤'} {target.bound:g}{unit}"
            row += (bound, "met" if target.is_met(figure) else "**missed**")
        self.rows.append(row)

    def add_absent(self, name: str, reason: str) -> None:
        self.rows.append((name, *[""] * (len(self.columns) - 2), "not measured"))
        note = f"{name} was not measured: {reason}."
        if note not in self.notes:
            self.notes.append(note)

    def markdown(self, judged: bool) -> str:
        header = self.columns
        if any(len(row) > len(header) for row in self.rows):
            header += ("Target", "Verdict") if judged else ("Target",)
        width = len(header)
        rows = [(*row, "", "")[:width] for row in (header, ("---",) * width, *self.rows)]
        grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        return "\n\n".join(filter(None, [f"### {self.title}", self.caption, grid, *self.notes])) + "\n"
