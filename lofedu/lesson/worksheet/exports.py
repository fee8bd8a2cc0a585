"""The answers for programs: a table for a spreadsheet, and a quiz that Moodle imports."""

import csv
import json
from collections import Counter
from collections.abc import Sequence
from io import StringIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from lofedu.lesson import feedback
from lofedu.lesson.checking import CARRIED_ROUNDING
from lofedu.lesson.exercises import Exercise
from lofedu.lesson.steps import TOPICS, heading
from lofedu.lesson.worksheet import content
from lofedu.render.escape import for_xml

AS_DECIMAL = "Give LOF({A}) as a decimal number with at least three digits."
TRY_AGAIN = "Check each step again, and keep three digits as you go."


def answers_csv(exercises: Sequence[Exercise]) -> str:
    rows, file = list(map(_row, exercises)), StringIO()
    writer = csv.DictWriter(file, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


def _row(exercise: Exercise) -> dict[str, object]:
    focus, t = exercise.focus, exercise.focus.trace
    row: dict[str, object] = {
        "variant": exercise.variant,
        "seed": exercise.seed,
        "k": t.k,
        "metric": t.metric.name,
        "points": json.dumps(dict(zip(t.labels, t.data.astype(int).tolist(), strict=True))),
        "point": focus.label,
        "lof": focus.lof,
        "neighbors": " ".join(str(n.label) for n in focus.neighbors),
        "k_distance": focus.k_distance,
        "rd": json.dumps({n.label: n.rd for n in focus.neighbors}),
        "lrd": focus.lrd,
        "ratios": json.dumps({n.label: n.ratio for n in focus.neighbors}),
    }
    ways: Counter[str] = Counter()
    for slip, attempt in exercise.wrong_answers:
        ways[slip.name] += 1
        row[slip.name + (f"_{ways[slip.name]}" if ways[slip.name] > 1 else "")] = float(attempt.lof)
    return row


def moodle_xml(exercises: Sequence[Exercise]) -> str:
    """The variants share a category, from which a quiz can draw one for each student."""
    quiz = Element("quiz")
    category = SubElement(SubElement(quiz, "question", type="category"), "category")
    SubElement(category, "text").text = f"LOF by hand, seed {exercises[0].seed}"
    quiz.extend(map(_question, exercises))
    ElementTree.indent(quiz)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(quiz, "unicode")}\n'


def _question(exercise: Exercise) -> Element:
    """Moodle takes the first answer whose tolerance holds the student's number, and * holds all."""
    focus, question = exercise.focus, Element("question", type="numerical")
    title = f"LOF by hand, variant {exercise.variant}, seed {exercise.seed}"
    SubElement(SubElement(question, "name"), "text").text = title
    words = [content.task(exercise), content.ANY_POINT]
    for step, topic in TOPICS.items():
        words += [f"{heading(step)}. {topic.words('P', focus.trace.k)}", str(topic.formula("P"))]
    words.append(AS_DECIMAL.format(A=focus.label))
    _add_html(question, "questiontext", words)

    def add_answer(value: str, tolerance: float, percent: int, *sentences: str) -> None:
        answer = SubElement(question, "answer", fraction=str(percent))
        SubElement(answer, "text").text = value
        SubElement(answer, "tolerance").text = f"{tolerance:.6f}"
        _add_html(answer, "feedback", sentences)

    name = f"LOF({focus.label})"
    right = feedback.RIGHT.format(name=name)
    add_answer(f"{focus.lof:.6f}", CARRIED_ROUNDING * focus.lof, 100, right)
    for slip, attempt in exercise.wrong_answers:
        gaps = (abs(a.lof - attempt.lof) for other, a in exercise.wrong_answers if other != slip)
        tolerance = min(CARRIED_ROUNDING * attempt.lof, 0.49 * min(gaps))
        add_answer(f"{attempt.lof:.6f}", tolerance, 0, *feedback.on_slips(name, (slip,), []))
    add_answer("*", 0, 0, feedback.NO_SLIP.format(name=name, help=TRY_AGAIN))
    return question


def _add_html(parent: Element, tag: str, paragraphs: Sequence[str]) -> None:
    """Outside the class nolink, Moodle would show the (n) of k-dist(n) as an emoticon."""
    markup = "".join(f'<p><span class="nolink">{for_xml(text)}</span></p>' for text in paragraphs)
    SubElement(SubElement(parent, tag, format="html"), "text").text = markup
