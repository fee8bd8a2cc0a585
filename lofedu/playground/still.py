"""A still SVG of a Playground, which shows wherever no Python runs."""

import textwrap
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.lesson.steps import Step
from lofedu.playground import frames
from lofedu.playground.experiment import Experiment
from lofedu.playground.view import View
from lofedu.render import numbers, svg
from lofedu.render.escape import shortened
from lofedu.render.palette import LIGHT, SCORE_COLORS, level

PLOT = np.array([460, 340])
WIDTH, HEIGHT, MARGIN = 740, 340, 36
MOST_DRAWN = 400
HOW_TO_START = "Run this cell to drag the points."
ToPixels = Callable[[Any], Floats]


def still_picture(experiment: Experiment, view: View) -> str:
    low, high = np.array(frames.extent(experiment, view))
    units = experiment.projection.units
    zoom = 1 / (float(((high - low) / units / (PLOT - 2 * MARGIN)).max()) or 1)

    def pixels(places: Any) -> Floats:
        return np.asarray(PLOT / 2 + (places - (low + high) / 2) / units * (zoom, -zoom))

    step, at = frames.step_of(experiment, view), pixels(experiment.places)
    across, up = (shortened(name, 40) for name in experiment.projection.axes)
    parts = [
        svg.element("rect", width=WIDTH, height=HEIGHT, fill=LIGHT.paper),
        svg.text(f"↑ {up}", 6, 16, fill=LIGHT.muted),
        svg.text(f"{across} →", PLOT[0] - 6, HEIGHT - 7, fill=LIGHT.muted, text_anchor="end"),
        *_targets(frames.targets(experiment, view), pixels),
        svg.element("g", *(_shapes(experiment, view, step, pixels) if step else ()), fill="none"),
        svg.element("g", *_rings(experiment, at), fill="none", stroke_linecap="round"),
        *_labels(experiment, view, at),
        *_panel(experiment, view, step),
    ]
    style = {"font_family": "sans-serif", "font_size": 13, "fill": LIGHT.ink}
    description = f"A still picture of the Playground. {_title(experiment, view)}"
    return svg.picture(WIDTH, HEIGHT, description, parts, width=WIDTH, **style)


def _targets(targets: list[frames.Json], pixels: ToPixels) -> Iterator[str]:
    look = {"fill": LIGHT.ink, "fill_opacity": 0.06, "stroke": LIGHT.muted, "stroke_dasharray": 4}
    for target in targets:
        center = np.array(target["center"])
        (x, y), (rx, ry) = pixels(center), abs(pixels(center + target["radius"]) - pixels(center))
        yield svg.element("ellipse", cx=x, cy=y, rx=rx, ry=ry, **look)
        yield svg.text(target["name"], x, y - ry - 5, fill=LIGHT.muted, text_anchor="middle")


def _shapes(experiment: Experiment, view: View, step: Step, pixels: ToPixels) -> Iterator[str]:
    own, route = experiment.table.row_of(view.selected), experiment.trace.metric.route
    accent = LIGHT.wrong if step.is_wrong else LIGHT.accent
    for ball in step.balls:
        color = LIGHT.overrun if ball.kind == "theirs" else accent
        yield svg.line(pixels(frames.outline(experiment, ball)[::3]), closed=True, stroke=color)
    for segment in step.segments:
        rows = [segment.row, own] if segment.from_neighbor else [own, segment.row]
        start, end = pixels(experiment.places[rows])
        yield svg.line(route(start, end), stroke=accent)
        if segment.stretch > 1:
            tip = start + (end - start) * segment.stretch
            yield svg.line(route(end, tip), stroke=LIGHT.overrun, stroke_dasharray=3)


def _rings(experiment: Experiment, at: Floats) -> Iterator[str]:
    """A ring and a dot for each point, or a diamond if it is flagged."""
    levels, size = level(experiment.trace.lof), frames.ring_size(len(at))
    for row in _drawn_rows(experiment.trace.lof):
        x, y = at[row].round().astype(int)
        ring = svg.element("circle", cx=x, cy=y, r=round(frames.RINGS[levels[row]] * size, 1))
        dot = svg.element("path", d=f"M{x} {y}h0", stroke_width=round(6 * size))
        if experiment.verdict.is_flagged[row]:
            dot = svg.element(
                "path", d=f"M{x} {y - 6}l6 6-6 6-6-6z", fill=LIGHT.flag, stroke=LIGHT.ink
            )
        yield svg.element("g", ring, dot, stroke=SCORE_COLORS[levels[row]])


def _labels(experiment: Experiment, view: View, at: Floats) -> Iterator[str]:
    """Each on the side of its point with the most room. A pile is named once."""
    rows = [] if view.selected is None else [experiment.table.row_of(view.selected)]
    rows += range(len(at)) if len(at) <= frames.FEW_POINTS else []
    taken, firsts = at, {tuple(at[row]): row for row in reversed(rows)}
    for row in firsts.values():
        name = experiment.names[experiment.table.labels[row]]
        half = np.array([4 * len(name), 7])
        spots = at[row] + (half + 7) * np.array([(1, -1), (-1, -1), (1, 1), (-1, 1)])
        spots = spots.clip(half, PLOT - half)
        x, y = spot = spots[(abs(spots[:, None] - taken) / half).max(axis=2).min(axis=1).argmax()]
        taken = np.vstack([taken, spot])
        yield svg.text(name, x, y + 4, text_anchor="middle")


def _drawn_rows(lof: Floats) -> list[int]:
    """All rows, or else the highest scores and an even sample of the others."""
    ranked = lof.argsort(kind="stable")
    if len(ranked) > MOST_DRAWN:
        top = MOST_DRAWN // 4
        sample = np.linspace(0, len(ranked) - top - 1, MOST_DRAWN - top).astype(int)
        ranked = np.concatenate([ranked[sample], ranked[-top:]])
    return [int(row) for row in ranked]


def _title(experiment: Experiment, view: View) -> str:
    if view.selected is None:
        return "Local outlier factors"
    lof = numbers.score(experiment.trace.point(view.selected).lof, experiment.verdict.cutoff, 3)
    return f"LOF({experiment.names[view.selected]}) = {lof}"


def _panel(experiment: Experiment, view: View, step: Step | None) -> Iterator[str]:
    trace, x = experiment.trace, PLOT[0] + 16
    drawn = f"; {MOST_DRAWN} drawn" if len(trace) > MOST_DRAWN else ""
    texts = [f"{len(trace):,} points, k = {trace.k}, {trace.metric}{drawn}", experiment.source.note]
    if step:
        texts += ["", step.equation.left, *(f"= {right}" for right in step.equation.rights)]
    lines = [line for text in texts for line in textwrap.wrap(text, 37) or [""]]
    legend = f"Ring size: LOF. Diamond: above {numbers.steady(experiment.verdict.cutoff)}."
    yield svg.element("rect", x=PLOT[0], width=WIDTH - PLOT[0], height=HEIGHT, fill=LIGHT.panel)
    yield svg.text(_title(experiment, view), x, 32, font_size=16, font_weight="bold")
    yield from (svg.text(line, x, 56 + 16 * at) for at, line in enumerate(lines[:15]) if line)
    yield svg.text(legend, x, HEIGHT - 34, fill=LIGHT.muted)
    yield svg.text(HOW_TO_START, x, HEIGHT - 16, fill=LIGHT.accent, class_="hint")
