"""The table of distances in step 1, with all that a reader needs to calculate them again."""

from lofedu.lesson.steps import Lesson
from lofedu.render.document import Block, Paragraph

MOST_COLUMNS = 3


def distances(lesson: Lesson) -> list[Block]:
    trace, table = lesson.point.trace, lesson.neighbors().table()
    if not trace.metric.is_straight or trace.scale or len(trace.columns) > MOST_COLUMNS:
        return [table]
    here, rows = list(map(_plain, lesson.point.coordinates)), list(table.rows)
    for at, (n, _, name) in enumerate(lesson.listed):
        there = list(map(_plain, trace.reference.data[n.row]))
        working = f"{trace.metric.formula(here, there)} = {lesson.number(n.distance)}"
        rows[at] = [name, working]
    return [Paragraph(f"{lesson.A} lies at ({', '.join(here)})."), table._replace(rows=rows)]


def _plain(value: float) -> str:
    return f"{value + 0.0:.15g}".replace("-", "−")
