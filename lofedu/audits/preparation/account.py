"""What was done to each column and why, in plain words."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lofedu.audits.preparation import categories, correlation, spreads
from lofedu.audits.preparation.recipe import Recipe, Rows
from lofedu.audits.showing import Shown, column, listed
from lofedu.data.arrays import Bools, Floats
from lofedu.data.errors import InputError
from lofedu.data.files import Reading
from lofedu.lof.traces import Trace
from lofedu.render.document import Block, Grid, Paragraph
from lofedu.render.numbers import count, decimal

STEPS = ("logarithm", "spread", "categories", "gaps", "correlation")
MOST_LISTED = 40
DIVISORS = {"standard": "standard deviation", "robust": "interquartile range"}
IN_SHORT = {
    "logarithm": "logarithms of skewed columns",
    "spread": "a common spread",
    "categories": "rows compared within their categories",
    "gaps": "gaps filled",
    "correlation": "correlation removed",
}


class Step(NamedTuple):
    name: str  # one of STEPS
    columns: list[Hashable]  # none if the step was left out
    text: str


@dataclass(frozen=True, eq=False, repr=False)
class Preparation(Shown):
    """The account of scale="standard", "robust" or None, and of a model's own preparation."""

    reading: Reading
    trace: Trace
    by_model: bool = False

    @property
    def summary(self) -> str:
        if self.by_model:
            return "The columns are used as the model's own steps prepare them."
        if self.trace.scale is None:
            return "The columns are used as given."
        return f"Each column is divided by its {DIVISORS[self.trace.scale]}."

    @property
    def steps(self) -> list[Step]:
        why = "Otherwise the column with the largest numbers would decide every distance."
        step = Step("spread", list(self.trace.columns), f"{self.summary} {why}")
        return [step] if self.trace.scale else []

    @property
    def columns(self) -> dict[Hashable, str]:
        """What was done to each column."""
        if self.trace.scale is None:
            done = "as the model prepares it" if self.by_model else "as given"
            return dict.fromkeys(self.trace.columns, done)
        pairs = zip(self.trace.columns, self.trace.divisors, strict=True)
        return {name: f"divided by {decimal(divisor)}" for name, divisor in pairs}

    @property
    def blocks(self) -> list[Block]:
        if not self.steps:
            return [Paragraph(self.summary)]
        cells = [(str(name), done) for name, done in self.columns.items()]
        rest = len(cells) - MOST_LISTED
        return [
            *(Paragraph(step.text) for step in self.steps),
            Grid(("column", "what was done"), cells[:MOST_LISTED], "ll"),
            *([Paragraph(f"… and {count(rest, 'more column')}.")] if rest > 0 else []),
        ]

    def after(self, step: str) -> Floats:
        """The scored rows as they stand after this step, or as "given". A gap is NaN."""
        if step not in ("given", *STEPS):
            raise InputError(f"No step is named {step!r}. Use given, {', '.join(STEPS)}.")
        return self.reading.values if step == "given" else self._after(step)

    def _after(self, step: str) -> Floats:
        return self.reading.values if step == STEPS[0] else self.trace.data / self.trace.divisors


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AutoPreparation(Preparation):
    """The account of scale="auto"."""

    recipe: Recipe
    reference: Reading

    @property
    def summary(self) -> str:
        done = [IN_SHORT[step.name] for step in self.steps if step.columns]
        return f"The table was prepared: {listed(done)}." if done else "No column varies."

    @cached_property
    def steps(self) -> list[Step]:
        writers = (self._logarithm, self._spread, self._categories, self._gaps, self._correlation)
        written = zip(STEPS, (write() for write in writers), strict=True)
        return [
            Step(name, columns, f"{name.capitalize()}: {text}") for name, (columns, text) in written
        ]

    @cached_property
    def columns(self) -> dict[Hashable, str]:
        gaps, done = self.reading.gaps.sum(axis=0), {}
        levels = {category.name: len(category.levels) for category in self.recipe.categories}
        for at, name in enumerate(self.recipe.columns):
            filled = f"; {count(gaps[at], 'gap')} filled" if gaps[at] else ""
            done[name] = _done_to(self.recipe.spreads, at) + filled
        for name in self._offered:
            unused = "a category that is not used"
            done[name] = f"a category with {levels[name]} groups" if name in levels else unused
        return done

    def _after(self, step: str) -> Floats:
        recipe, rows = self.recipe, Rows.of(self.reading, self.recipe.origins)
        if step == "logarithm":
            return recipe.spreads.logarithm(rows.values)
        if step == "spread":
            return recipe.spreads.standardize(rows.values)
        if step == "categories":
            return recipe.split(rows).departures
        if step == "gaps":
            return recipe.examples.fill(recipe.split(rows).departures)
        return self.trace.data

    def _logarithm(self) -> tuple[list[Hashable], str]:
        if len(self.reference.table) < spreads.ROWS_FOR_LOGARITHM:
            return [], self._too_few(
                spreads.ROWS_FOR_LOGARITHM, "to see whether a column is skewed"
            )
        if not (names := self._where(self.recipe.spreads.offset > 0)):
            return [], "no column has a long tail of high values, so none needs it."
        return names, (
            f"there is a long tail of high values in {listed(map(column, names))}. The logarithm "
            "shortens it, so that large values do not look odd only because they are large."
        )

    def _spread(self) -> tuple[list[Hashable], str]:
        text = "each column is measured from its median and divided by its spread, so that its "
        text += "unit does not matter. The spread is the standard deviation"
        if len(self.reference.table) < spreads.ROWS_FOR_WILD_VALUES:
            text += " of all values, because there are too few rows to tell which lie far off."
        else:
            text += " without far-off values, so that one error cannot hide another."
        return self._where(self.recipe.spreads.spread > 0), text

    def _categories(self) -> tuple[list[Hashable], str]:
        if not self._offered:
            return [], "the table has none."
        rows, columns = self.reference.table.values.shape
        if rows < (needed := categories.rows_needed(columns)):
            return [], self._too_few(needed, "to learn what is typical of a category")
        used = [category.name for category in self.recipe.categories]
        unused = [name for name in self._offered if name not in used]
        sentences = [
            f"each row is compared with what is typical of its {listed(used)}, because the "
            "measurements differ between these groups. A rare group is no fault in itself."
            if used
            else "none is used."
        ]
        if unused:
            more = "little more" if used else "little"
            sentences.append(
                f"Knowing {listed(unused, last='or')} tells {more} about the measurements."
            )
        return used, " ".join(sentences)

    def _gaps(self) -> tuple[list[Hashable], str]:
        gaps = self.reading.gaps
        if not gaps.any():
            return [], "no scored row has one."
        names, rows = self._where(gaps.sum(axis=0) > 0), count(gaps.any(axis=1).sum(), "row")
        return names, (
            f"a value is missing in {rows}, for {listed(map(column, names), last='or')}. "
            "Each gap is filled from the most similar rows, so that a row is scored on the values "
            "that it has. A filled-in value is never named as the reason for a flag."
        )

    def _correlation(self) -> tuple[list[Hashable], str]:
        names = self._where(self.recipe.spreads.spread > 0)
        if len(names) < 2:
            return [], "it takes two columns that vary."
        if self.recipe.correlation.root is None:
            needed = max(correlation.rows_needed(len(names)), len(self.recipe.columns))
            return [], self._too_few(needed, f"to learn how {len(names):,} columns move together")
        return names, (
            "where columns rise and fall together among similar rows, that shared part is made "
            "smaller. A value then stands out if it is ordinary by itself, but does not fit the "
            "other values of its row."
        )

    @property
    def _offered(self) -> list[Hashable]:
        return [*self.reference.category_names, *self._where(self.recipe.spreads.is_flag)]

    def _where(self, applies: Bools) -> list[Hashable]:
        return [self.recipe.columns[at] for at in np.flatnonzero(applies).tolist()]

    def _too_few(self, needed: int, purpose: str) -> str:
        return (
            f"this step is left out. There are too few rows {purpose}: it takes {needed:,}, "
            f"and there are {len(self.reference.table):,}."
        )


def _done_to(learned: spreads.Spreads, at: int) -> str:
    if not learned.spread[at]:
        return "it has one value, so only another value counts"
    offset, wild = learned.offset[at], learned.wild[at]
    first = f"log(1 + value / {decimal(offset, 3)}), then " if offset else ""
    without = f" (without {count(wild, 'far-off value')})" if wild else ""
    return f"{first}divided by its spread of {decimal(learned.spread[at], 3)}{without}"
