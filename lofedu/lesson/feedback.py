"""What `check` says to the learner. It never shows the right value."""

from dataclasses import dataclass
from typing import NamedTuple

from lofedu.lesson.slips import Slip
from lofedu.lof.points import Point
from lofedu.render import html, text
from lofedu.render.document import Block, Paragraph

RIGHT = "✓ {name} is right."
BLANK = "○ {name} is still blank. Fill in your answer."
NONE = "○ The answer for {name} is None. If it comes from a function, does that return a value?"
UNREADABLE = "? {name} is not marked yet. {help}"
NO_NEIGHBOR = "✗ {name} is not needed, because that point is no neighbor. Check neighbors= first."
NO_SLIP = "✗ {name} is not right yet. No common slip gives your answer. {help}"
ONE_SLIP = "✗ {name} is not right yet. Your answer matches a common slip: {summary}."
SEVERAL_SLIPS = "✗ {name} is not right yet. Several slips give your answer on this data."
PERHAPS = "• Perhaps {summary}. {hint}"
SAME_SLIP = "✗ {name} is not right yet. The same slip explains it."
TELL_APART = "Give your answers to the other steps too, because they may show which slip it is."
MORE_DIGITS = (
    "Your answer is also close to the right one. If you only rounded it, give more digits."
)
NEXT_TRY = {
    "k_distance": "List the distances to all other points in order, and count again.",
    "neighbors": "Check your k_distance= first, then compare each distance with it.",
    "rd": "Measure the distance again, and work out the neighbor's own k-dist.",
    "lrd": "Check your neighbors= and rd= first, and keep three digits as you go.",
    "ratios": "Check lrd= for the point and for this neighbor, and keep three digits as you go.",
    "lof": "Check lrd= for the point and for each neighbor, and keep three digits as you go.",
}


class Mark(NamedTuple):
    """One answer. "rd" and "ratios" get a mark for each neighbor that was given."""

    quantity: str  # the name of its step
    correct: bool
    sentences: tuple[str, ...]
    slips: tuple[Slip, ...] = ()


@dataclass(frozen=True, repr=False)
class Feedback:
    point: Point
    marks: tuple[Mark, ...]  # in the order of the steps

    @property
    def correct(self) -> bool:
        return all(mark.correct for mark in self.marks)

    @property
    def mistakes(self) -> tuple[str, ...]:
        """Every slip that explains the earliest answer which some slip explains."""
        return next((tuple(s.name for s in mark.slips) for mark in self.marks if mark.slips), ())

    @property
    def mistake(self) -> str | None:
        return self.mistakes[0] if self.mistakes else None

    @property
    def blocks(self) -> list[Block]:
        return [Paragraph(sentence) for mark in self.marks for sentence in mark.sentences]

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return text.render(self.blocks)

    def _repr_html_(self) -> str:
        return html.body(self.blocks)


def on_slips(name: str, slips: tuple[Slip, ...], earlier: list[Mark]) -> tuple[str, ...]:
    """The sentences for a wrong answer that these slips explain. A hint is given only once."""
    if slips == next((mark.slips for mark in reversed(earlier) if mark.slips), None):
        return (SAME_SLIP.format(name=name),)
    if len(slips) == 1:
        return ONE_SLIP.format(name=name, summary=slips[0].summary), slips[0].hint
    options = (PERHAPS.format(summary=slip.summary, hint=slip.hint) for slip in slips)
    return SEVERAL_SLIPS.format(name=name), *options
