"""The practice page: one exercise after another, with an answer box for each step."""

import re
from functools import lru_cache
from typing import Any

from lofedu.data.errors import InputError
from lofedu.lesson.checking import check
from lofedu.lesson.exercises import Exercise, make_exercise
from lofedu.lesson.feedback import Mark
from lofedu.lesson.steps import TOPICS
from lofedu.lesson.typed import Names, Unreadable
from lofedu.lesson.worksheet.content import task
from lofedu.lesson.worksheet.page import plot
from lofedu.lof.points import Point
from lofedu.render import html
from lofedu.render.document import Paragraph
from lofedu.render.escape import for_html, for_xml
from lofedu.site.forms import Fields, Reply, box, number
from lofedu.site.links import from_link, to_link

FIRST = {"exercise": "1", "points": "5", "k": "2", "metric": "manhattan", "ties": "no"}
LAST_EXERCISE = 10**9
TERM = re.compile(r"(\b\w )?\(.*?\)|\|.*?\|")  # such as A (1, 2), which should stay on one line
NUMBER, EACH = "a number, such as 5/4 or 1.25", "one for each neighbor, such as X: 2, Y: 5/4"
HINTS = {"neighbors": "their names, such as X, Y", "rd": EACH, "their_lrd": EACH, "ratios": EACH}
# The feedback names a step as `check` does, such as rd=, and this page has no such keywords.
SPOKEN = {"neighbors": "neighbors", "k_distance": "k-distance", "rd": "RDs", "lrd": "the LRD"}
KEYWORD = re.compile(rf"\b({'|'.join(SPOKEN)})=")


def answer(request: dict[str, Any]) -> Reply:
    """`action` is the name of the field that changed, or of the button that was pressed."""
    action, fields = request["action"], request["fields"]
    settings = {name: fields[name] for name in FIRST}
    if action == "open":
        linked = from_link(request["link"])
        settings |= {name: str(linked[name]) for name in FIRST if name in linked}
    if action == "next":
        settings["exercise"] = str(_number_of(settings) + 1)
    exercise = _exercise(**settings)
    if action == "solve":
        return {"html": {"solution": html.body(exercise.focus.steps().blocks)}, "show": "solution"}
    if action in (*TOPICS, "their_lrd", "check"):
        return {"html": _marks(exercise.focus, fields, with_blanks=action == "check")}
    if fields["shown"] == task(exercise):  # the page came with this one, and may hold answers
        return {}
    chosen = _settings_of(exercise)
    return {
        "html": everything(exercise),
        "values": {name: str(value) for name, value in chosen.items()},
        "link": to_link(chosen),
        "show": "sheet" if action == "next" else "",
    }


def everything(exercise: Exercise) -> dict[str, str]:
    """The content of each part of the page, with empty answer boxes."""
    unbroken = TERM.sub(r'<span class="term">\g<0></span>', for_html(task(exercise)))
    words = f"<h2>Exercise {exercise.variant}</h2><p>{unbroken}</p>"
    words += f'<input type="hidden" name="shown" value="{for_xml(task(exercise))}">'
    return {
        "task": words + plot(exercise.focus.trace),
        "steps": "".join(_step(name, exercise.focus) for name in TOPICS),
        "solution": "",
    }


def first_exercise() -> Exercise:
    return _exercise(**FIRST)


@lru_cache(maxsize=1)
def _exercise(**settings: str) -> Exercise:
    points, k = (number(settings, name, int) or 0 for name in ("points", "k"))
    return make_exercise(
        _number_of(settings), points, k, settings["metric"], settings["ties"] == "yes"
    )


def _settings_of(exercise: Exercise) -> dict[str, int | str]:
    trace = exercise.focus.trace
    ties = "yes" if len(exercise.focus.neighbors) > trace.k else "no"
    values = (exercise.variant, len(trace), trace.k, trace.metric.name, ties)
    return dict(zip(FIRST, values, strict=True))


def _number_of(settings: Fields) -> int:
    variant: int = number(settings, "exercise", int) or 0
    if not 1 <= variant <= LAST_EXERCISE:
        raise InputError(f"Give the exercise a number from 1 to {LAST_EXERCISE:,}.")
    return variant


def _step(name: str, point: Point) -> str:
    topic, A = TOPICS[name], str(point.label)
    formula = topic.formula(A)
    boxes = _answer_box(name, formula.left)
    if name == "ratios":
        boxes = _answer_box("their_lrd", "LRD(n)") + boxes
    words = html.body([Paragraph(topic.words(A, point.trace.k)), formula])
    return f"<li><h3>{topic.title}</h3>{words}{boxes}</li>"


def _answer_box(name: str, label: str) -> str:
    typed = box(name, f"{label} =", hint=HINTS.get(name, NUMBER))
    return f'{typed}<div id="mark-{name}" aria-live="polite"></div>'


def _marks(point: Point, fields: Fields, with_blanks: bool) -> dict[str, str]:
    """All answers are marked together, because an earlier one may tell which slip it is."""
    given = {name: fields[name] for name in TOPICS if with_blanks or fields[name].strip()}
    shown = dict.fromkeys(TOPICS, "") | {"their_lrd": _marks_of_others(point, fields["their_lrd"])}
    for mark in check(point, **given).marks if given else ():
        shown[mark.quantity] += _mark(mark, is_blank=not given[mark.quantity].strip())
    return {f"mark-{name}": marks for name, marks in shown.items()}


def _marks_of_others(point: Point, typed: str) -> str:
    """The neighbors' own LRDs, which a learner may check on the way to the ratios."""
    try:
        lrds = Names(point.trace.table).values(typed) if typed.strip() else []
    except Unreadable as problem:
        return _mark(Mark("lrd", False, (str(problem),)))
    return "".join(_mark(check(Point(point.trace, row), lrd=lrd).marks[0]) for row, lrd in lrds)


def _mark(mark: Mark, is_blank: bool = False) -> str:
    look = "right" if mark.correct else "blank" if is_blank else "wrong"
    words = KEYWORD.sub(lambda found: SPOKEN[found[1]], " ".join(mark.sentences))
    return f'<p class="mark {look}">{for_html(words)}</p>'
