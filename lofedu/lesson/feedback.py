"""What `check` says to the learner. It never shows the right value."""

from lofedu.lesson.checking import Feedback, Mark
from lofedu.render.document import Block, Paragraph

SYMBOLS = {"k_distance": "k-dist", "neighbors": "N", "lrd": "LRD", "lof": "LOF"}
NEXT_TRY = {
    "k_distance": "List the distances to all other points in order, and count again.",
    "neighbors": "Check your k_distance= first, then compare each distance with it.",
    "lrd": "Check your k_distance= and neighbors= first, and keep three digits as you go.",
    "lof": "Check lrd= for the point and for each neighbor, and keep three digits as you go.",
}


def of_answers(feedback: Feedback) -> list[Block]:
    return [
        Paragraph(line)
        for mark in feedback.marks
        for line in _lines(mark, f"{SYMBOLS[mark.quantity]}({feedback.point.label})")
    ]


def _lines(mark: Mark, name: str) -> list[str]:
    if mark.is_blank:
        return [f"○ {name}: replace the three dots with your answer."]
    if mark.correct:
        return [f"✓ {name} is right."]
    wrong = f"✗ {name} is not right yet."
    if not mark.slips:
        return [f"{wrong} No common slip gives your answer. {NEXT_TRY[mark.quantity]}"]
    if len(mark.slips) == 1:
        return [
            f"{wrong} Your answer matches a common slip: {mark.slips[0].summary}.",
            mark.slips[0].hint,
        ]
    options = [f"• Perhaps {slip.summary}. {slip.hint}" for slip in mark.slips]
    return [f"{wrong} Several slips give your answer on this data.", *options]
