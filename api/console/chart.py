"""Where the bars and labels of the overview's chart go, in percent of its plot."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from typing import Self
from zoneinfo import ZoneInfo

from models.operations.overview import Slot

# From the bottom of a bar to its top.
STATES = ("sent", "waiting", "failed")
GRID_LINES = 4
LABELS = 4
# One failure among thousands must still be seen.
LEAST_HEIGHT = 1.0


@dataclass(frozen=True, slots=True)
class Part:
    state: str
    y: float
    height: float


@dataclass(frozen=True, slots=True)
class Bar:
    slot: Slot
    name: str
    x: float
    parts: list[Part]
    label: str | None


@dataclass(frozen=True, slots=True)
class Chart:
    bars: list[Bar]
    slot_width: float
    grid: list[tuple[float, str]]
    totals: dict[str, int]

    @classmethod
    def of(cls, slots: list[Slot], step: timedelta, zone: ZoneInfo) -> Self:
        unit = _round_unit(max(slot.sent + slot.waiting + slot.failed for slot in slots))
        width, every = 100 / len(slots), len(slots) // LABELS
        bars = []
        for place, slot in enumerate(slots):
            start, middle = slot.start.astimezone(zone), (slot.start + step / 2).astimezone(zone)
            day, hour = f"{start.day} {start:%b}", f"{start:%H:%M}"
            name = day if step >= timedelta(days=1) and hour == "00:00" else f"{day}, {hour}"
            label = hour if step * len(slots) <= timedelta(days=1) else f"{middle.day} {middle:%b}"
            labelled = place % every == every // 2
            parts = _stack(slot, unit * GRID_LINES)
            bars.append(Bar(slot, name, place * width, parts, label if labelled else None))
        grid = [(100 - n * 100 / GRID_LINES, _short(n * unit)) for n in range(GRID_LINES + 1)]
        totals = {state: sum(getattr(slot, state) for slot in slots) for state in STATES}
        return cls(bars, width, grid, totals)


def _round_unit(highest: int) -> int:
    units = (digit * 10**power for power in count() for digit in (1, 2, 3, 4, 5, 6, 8))
    return int(next(unit for unit in units if unit * GRID_LINES >= highest))


def _short(value: int) -> str:
    for size, letter in ((1_000_000, "M"), (1000, "k")):
        if value >= size:
            return f"{value / size:g}{letter}"
    return str(value)


def _stack(slot: Slot, top: int) -> list[Part]:
    parts, y = [], 100.0
    for state in STATES:
        if amount := getattr(slot, state):
            height = max(amount * 100 / top, LEAST_HEIGHT)
            y -= height
            parts.append(Part(state, y, height))
    return parts
