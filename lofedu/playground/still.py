"""A still SVG of a Playground, which shows wherever no Python runs."""

import textwrap
from collections.abc import Iterator

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.lesson.steps import Step
from lofedu.playground import frames
from lofedu.playground.experiment import Experiment
from lofedu.playground.view import View
from lofedu.render import numbers, svg
from lofedu.render.palette import LIGHT, SCORE_COLORS, level

PLOT = np.array([460, 340])
WIDTH, HEIGHT, MARGIN = 740, 340, 45
MOST_DRAWN = 400


def still_picture(experiment: Experiment, view: View) -> str:
    trace = experiment.trace
    point = trace.point(experiment.focus if view.selected is None else view.selected)
    step = frames.step_of(experiment, view)
    low, high = np.array(experiment.extent(view.selected)) / trace.divisors
    zoom = 1 / (float(((high - low) / (PLOT - 2 * MARGIN)).max()) or 1)
    at = PLOT / 2 + (trace.data / trace.divisors - (low + high) / 2) * (zoom, -zoom)
    named = {point.row, *(range(len(at)) if len(at) <= 12 else [])}
    title = f"LOF({frames.name(point.label)}) = {numbers.score(point.lof)}"
    shapes = _shapes(experiment, step, point.row, at, zoom) if step else ()
    parts = [
        svg.element("rect", width=WIDTH, height=HEIGHT, fill=LIGHT.paper),
        svg.element("g", *shapes, stroke=LIGHT.accent, fill="none"),
        svg.element("g", *_rings(experiment, at), fill="none", stroke_linecap="round"),
        *(svg.text(frames.name(trace.labels[row]), *(at[row] + (9, -9))) for row in named),
        *_panel(experiment, title, step),
    ]
    style = {"font_family": "sans-serif", "font_size": 13, "fill": LIGHT.ink}
    return svg.picture(WIDTH, HEIGHT, title, parts, width=WIDTH, **style)


def _shapes(experiment: Experiment, step: Step, own: int, at: Floats, zoom: float) -> Iterator[str]:
    metric = experiment.trace.metric
    for ball in step.balls:
        outline = metric.ball(at[ball.row], ball.radius * zoom, np.eye(2))
        yield svg.line(outline[::3], closed=True)
    for segment in step.segments:
        start, end = at[[segment.row, own] if segment.from_neighbor else [own, segment.row]]
        yield svg.line(metric.route(start, start + (end - start) * segment.stretch))


def _rings(experiment: Experiment, at: Floats) -> Iterator[str]:
    """A ring and a dot for each point, or a diamond if it is flagged."""
    levels, size = level(experiment.trace.lof), frames.ring_size(len(at))
    for row in _drawn_rows(experiment.trace.lof):
        x, y = at[row].round().astype(int)
        dot = "m-3 0l3 3 3-3-3-3z" if experiment.verdict.is_flagged[row] else "h0"
        yield svg.element(
            "g",
            svg.element("circle", cx=x, cy=y, r=round(frames.RINGS[levels[row]] * size, 1)),
            svg.element("path", d=f"M{x} {y}{dot}", stroke_width=round(6 * size)),
            stroke=SCORE_COLORS[levels[row]],
        )


def _drawn_rows(lof: Floats) -> list[int]:
    """All rows, or else the highest scores and an even sample of the others."""
    ranked = lof.argsort(kind="stable")
    if len(ranked) > MOST_DRAWN:
        top = MOST_DRAWN // 4
        sample = np.linspace(0, len(ranked) - top - 1, MOST_DRAWN - top).astype(int)
        ranked = np.concatenate([ranked[sample], ranked[-top:]])
    return [int(row) for row in ranked]


def _panel(experiment: Experiment, title: str, step: Step | None) -> Iterator[str]:
    trace, x = experiment.trace, PLOT[0] + 16
    drawn = f"; {MOST_DRAWN} drawn" if len(trace) > MOST_DRAWN else ""
    texts = [f"{len(trace):,} points, k = {trace.k}, {trace.metric}{drawn}", ""]
    if step:
        texts += [step.equation.left, *(f"= {right}" for right in step.equation.rights), ""]
    texts.append(frames.caption(experiment))
    lines = [line for text in texts for line in textwrap.wrap(text, 37) or [""]]
    legend = f"Ring size: LOF. Diamond: above {numbers.steady(experiment.verdict.cutoff)}."
    yield svg.element("rect", x=PLOT[0], width=WIDTH - PLOT[0], height=HEIGHT, fill=LIGHT.panel)
    yield svg.text(title, x, 32, font_size=17, font_weight="bold")
    yield from (svg.text(line, x, 56 + 16 * at) for at, line in enumerate(lines[:15]) if line)
    yield svg.text(legend, x, HEIGHT - 34, fill=LIGHT.muted)
    yield svg.text("Run this cell to drag the points.", x, HEIGHT - 16, fill=LIGHT.accent)
