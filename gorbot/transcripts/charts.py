"""Laying out the charts of a page: the score by round, a rating over time, and a map."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from math import ceil, floor, log10
from typing import TypeVar

from gorbot.rules.model import Plot, Score

Point = tuple[float, float]
When = TypeVar("When")

WIDTH = 480
# Okabe and Ito's palette, with dashes besides, so that lines differ in print and to colour-blind readers.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
LOOKS = len(_COLOURS)
_DASHES = ("none", "7 4", "2 3", "10 3 2 3")


@dataclass(frozen=True)
class Stroke:
    label: str
    colour: str
    dash: str
    points: Sequence[Point]

    @property
    def look(self) -> int:
        """Its colour's number, for a style sheet that has a dark palette too."""
        return _COLOURS.index(self.colour)

    @property
    def path(self) -> str:
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in self.points)


@dataclass
class Chart:
    title: str
    height: int
    lines: list[Stroke] = field(default_factory=list)
    shots: list[Stroke] = field(default_factory=list)
    grid: list[tuple[float, float, float, float]] = field(default_factory=list)
    labels: list[tuple[float, float, str, str]] = field(default_factory=list)  # x, y, anchor, text
    caption: str = ""
    width: int = WIDTH


def _styled(paths: Sequence[tuple[str, Sequence[Point]]], first: Sequence[str]) -> list[Stroke]:
    """Give each path a colour and a dash, in the order of `first`, so that a label looks the same on every chart."""
    labels = dict.fromkeys([*first, *(label for label, _ in paths)])
    looks = dict(zip(labels, zip(cycle(_COLOURS), cycle(_DASHES)), strict=False))
    return [Stroke(label, *looks[label], points) for label, points in paths]


def _rounds(scores: Sequence[tuple[str, Sequence[Score]]]) -> Iterator[tuple[str, Sequence[Score]]]:
    """Keep the scores of rounds. That of a post is kept only if someone new has points, as when a brawl starts."""
    seen: set[str] = set()
    for mark, listed in scores:
        scoring = {score.label for score in listed if score.points is not None}
        if scoring and not (mark.startswith("P") and scoring <= seen):
            yield "start" if mark.startswith("P") else mark, listed
        seen |= scoring


def round_step(extent: float, most: int) -> int:
    """Give a round number that divides the extent into at most so many parts."""
    unit: int = 10 ** max(0, floor(log10(max(1, extent / most))))
    return next(unit * factor for factor in (1, 2, 5, 10) if extent / (unit * factor) <= most)


def score_chart(scores: Sequence[tuple[str, Sequence[Score]]], first: Sequence[str] = ()) -> Chart | None:
    scores = list(_rounds(scores))
    by_label: dict[str, list[tuple[int, int]]] = {}
    for index, (_, listed) in enumerate(scores):
        for score in listed:
            if score.points is not None:
                by_label.setdefault(score.label, []).append((index, max(0, score.points)))
    if not by_label:
        return None
    chart = Chart("Score by round", 230, caption="Points left after each round.")
    left, right, top, bottom = 36, WIDTH - 20, 12, 204
    highest = max(1, *(points for line in by_label.values() for _, points in line))
    step = round_step(highest, 6)
    highest = ceil(highest / step) * step

    def place(index: int, points: int) -> Point:
        x = left + (right - left) * index / max(1, len(scores) - 1)
        return x, bottom - (bottom - top) * points / highest

    for points in range(0, highest + 1, step):
        y = place(0, points)[1]
        chart.grid.append((left, y, right, y))
        chart.labels.append((left - 8, y + 4, "end", str(points)))
    for index in range(0, len(scores), round_step(len(scores), 10)):
        chart.labels.append((place(index, 0)[0], bottom + 20, "middle", scores[index][0]))
    chart.lines = _styled(
        [(label, [place(*point) for point in line]) for label, line in by_label.items()], first
    )
    return chart


def rating_chart(label: str, ratings: Sequence[tuple[When, float]], worded: Callable[[When], str]) -> Chart:
    """Chart two or more ratings, evenly spaced, with dates beneath."""
    chart = Chart("Rating over time", 230)
    left, right, top, bottom = 46, WIDTH - 20, 12, 204
    values = [value for _, value in ratings]
    step = round_step(max(20, max(values) - min(values)), 4)
    lowest = floor(min(values) / step) * step
    highest = max(lowest + step, ceil(max(values) / step) * step)

    def place(index: int, value: float) -> Point:
        across, up = index / (len(values) - 1), (value - lowest) / (highest - lowest)
        return left + (right - left) * across, bottom - (bottom - top) * up

    for value in range(lowest, highest + 1, step):
        y = place(0, value)[1]
        chart.grid.append((left, y, right, y))
        chart.labels.append((left - 8, y + 4, "end", str(value)))
    dates = {0: "start", len(values) - 1: "end"} | ({len(values) // 2: "middle"} if len(values) > 4 else {})
    chart.labels += [
        (place(i, lowest)[0], bottom + 20, anchor, worded(ratings[i][0])) for i, anchor in dates.items()
    ]
    chart.lines = _styled([(label, [place(*point) for point in enumerate(values)])], ())
    return chart


def map_chart(plot: Plot, first: Sequence[str] = ()) -> Chart:
    """Chart a plot as a map, with north up and the same scale in both directions."""
    points = [point for track in (*plot.tracks, *plot.shots) for point in track.points] or [(0, 0)]
    easts, norths = [east for east, _ in points], [north for _, north in points]
    extent = max(100, max(easts) - min(easts), max(norths) - min(norths)) * 1.15
    middle = ((max(easts) + min(easts)) / 2, (max(norths) + min(norths)) / 2)
    margin, step = 26, round_step(extent, 8)
    far, scale = WIDTH - margin, (WIDTH - 2 * margin) / extent

    def place(east: float, north: float) -> Point:
        x = WIDTH / 2 + (east - middle[0]) * scale * (-1 if plot.mirrored else 1)
        return x, WIDTH / 2 - (north - middle[1]) * scale

    def ruled(centre: float) -> range:
        return range(ceil((centre - extent / 2) / step) * step, floor(centre + extent / 2) + 1, step)

    chart = Chart(
        plot.title,
        WIDTH,
        caption=f"A square is {step} {plot.unit}. Ring: the start. Disc: the last position. Arrow: a shot.",
    )
    chart.grid += [(x, margin, x, far) for x in (place(east, 0)[0] for east in ruled(middle[0]))]
    chart.grid += [(margin, y, far, y) for y in (place(0, north)[1] for north in ruled(middle[1]))]
    on_left, on_right = ("E", "W") if plot.mirrored else ("W", "E")
    half = WIDTH / 2
    chart.labels = [
        (half, 16, "middle", "N"),
        (half, WIDTH - 6, "middle", "S"),
        (12, half, "middle", on_left),
        (WIDTH - 12, half, "middle", on_right),
    ]
    chart.lines = _styled(
        [(t.label, [place(*point) for point in t.points]) for t in plot.tracks if t.points], first
    )
    chart.shots = [
        Stroke(shot.label, "#a00000", "none", [place(*point) for point in shot.points]) for shot in plot.shots
    ]
    return chart
