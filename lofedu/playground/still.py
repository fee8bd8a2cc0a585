"""A still SVG of a Playground, which shows wherever no kernel runs."""

import textwrap
from html import escape

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.playground import frames, palette
from lofedu.playground.experiment import Experiment
from lofedu.playground.steps import REVERSE_STEPS, STEPS, Step, name, number
from lofedu.playground.view import View
from lofedu.render.escape import for_terminal

PLOT = np.array([460, 340])
WIDTH, MARGIN = 740, 45
MOST_DRAWN = 400
VIOLET = "#6d4fc2"


def still_picture(experiment: Experiment, view: View) -> str:
    steps = REVERSE_STEPS if view.reverse else STEPS
    point = experiment.trace.point(experiment.focus if view.selected is None else view.selected)
    step = steps[view.step](point) if view.step else None
    at, zoom = _pixels(experiment, view)
    named = [point.row, *(range(len(at)) if len(at) <= 12 else [])]
    height = PLOT[1]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="#1f2733">'
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>'
        f"{_shapes(step, at, zoom, experiment.metric) if step else ''}{_marks(experiment, at)}"
        + "".join(
            _text(name(experiment.table.labels[r]), *(at[r] + (9, -9))) for r in sorted({*named})
        )
        + f'<rect x="{PLOT[0]}" width="{WIDTH - PLOT[0]}" height="{height}" fill="#f3f5f8"/>'
        f"{_panel(experiment, f'LOF({name(point.label)}) = {number(point.lof)}', step)}</svg>"
    )


def _pixels(experiment: Experiment, view: View) -> tuple[Floats, float]:
    """Where each point lies in the plot, and the pixels per unit of distance."""
    low, high = np.array(experiment.extent(view.selected)) / experiment.trace.divisors
    zoom = 1 / (float(((high - low) / (PLOT - 2 * MARGIN)).max()) or 1)
    offset = experiment.points / experiment.trace.divisors - (low + high) / 2
    return PLOT / 2 + offset * (zoom, -zoom), zoom


def _shapes(step: Step, at: Floats, zoom: float, metric: str) -> str:
    shapes = []
    for ball in step["balls"]:
        (x, y), radius = at[ball["row"]], ball["radius"] * zoom
        shapes.append(
            f'<path d="{palette.UNIT_BALLS[metric]}" stroke-width="{1 / radius:.2g}" '
            f'transform="translate({x:.0f} {y:.0f})scale({radius:.4g})"/>'
        )
    for segment in step["segments"]:
        start = at[segment["start"]]
        dx, dy = (at[segment["end"]] - start) * segment["stretch"]
        shapes.append(f'<path d="M{start[0]:.0f} {start[1]:.0f}l{dx:.0f} {dy:.0f}"/>')
    return f'<g stroke="{VIOLET}" fill="{VIOLET}" fill-opacity=".04">{"".join(shapes)}</g>'


def _marks(experiment: Experiment, at: Floats) -> str:
    """A ring and a dot for each point, or a diamond if it is flagged."""
    levels, size = palette.level(experiment.trace.lof), palette.mark_size(len(at))
    marks = []
    for row in _drawn_rows(experiment):
        (x, y), color = at[row].round().astype(int), palette.COLORS[levels[row]]
        dot = (
            "m-3 0l3 3 3-3-3-3z"
            if experiment.verdict.is_flagged[row]
            else 'h0" stroke-linecap="round'
        )
        marks.append(
            f'<g stroke="{color}"><circle cx="{x}" cy="{y}" '
            f'r="{palette.RINGS[levels[row]] * size:.1f}"/>'
            f'<path d="M{x} {y}{dot}" stroke-width="{6 * size:.0f}"/></g>'
        )
    return f'<g fill="none">{"".join(marks)}</g>'


def _drawn_rows(experiment: Experiment) -> list[int]:
    """All rows, or else the highest scores and an even sample of the others."""
    ranked = experiment.trace.lof.argsort(kind="stable")
    if len(ranked) > MOST_DRAWN:
        top = MOST_DRAWN // 4
        sample = np.linspace(0, len(ranked) - top - 1, MOST_DRAWN - top).astype(int)
        ranked = np.concatenate([ranked[sample], ranked[-top:]])
    return [int(row) for row in ranked]


def _panel(experiment: Experiment, score: str, step: Step | None) -> str:
    points, x = len(experiment.table), PLOT[0] + 16
    drawn = f"; {MOST_DRAWN} drawn" if points > MOST_DRAWN else ""
    texts = [f"{points:,} points, k = {experiment.trace.k}, {experiment.trace.metric}{drawn}", ""]
    if step:
        left, *rights = step["equation"]
        texts += [left, *(f"= {right}" for right in rights), ""]
    texts.append(frames.caption(experiment))
    lines = [line for text in texts for line in textwrap.wrap(text, 37) or [""]]
    legend = f"Ring size: LOF. Diamond: above {number(experiment.verdict.cutoff)}."
    return (
        _text(score, x, 32, ' font-size="17" font-weight="bold"')
        + "".join(_text(line, x, 56 + 16 * i) for i, line in enumerate(lines[:15]) if line)
        + _text(legend, x, PLOT[1] - 34, ' fill="#5d6778"')
        + _text("Run this cell to drag the points.", x, PLOT[1] - 16, f' fill="{VIOLET}"')
    )


def _text(text: str, x: float, y: float, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(for_terminal(text))}</text>'
