"""The largest inputs accepted. Anything larger is refused before memory is taken for it."""

from lofedu.data.errors import InputError

MAX_CELLS = 500_000_000
MAX_PAIRS = 120_000_000


def check_shape(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The data has {rows:,} rows × {columns:,} columns; the limit is {MAX_CELLS:,} cells. "
            "Use fewer rows or columns."
        )


def check_pairs(rows: int, k: int) -> None:
    if rows * k > MAX_PAIRS:
        raise InputError(
            f"{rows:,} distinct rows × k={k:,} make {rows * k:,} point-neighbor pairs; "
            f"the limit is {MAX_PAIRS:,}. Lower k or use fewer rows."
        )


def check_tied_pairs(pairs: int) -> None:
    if pairs > MAX_PAIRS:
        raise InputError(
            f"So many distances tie that the neighborhoods hold about {pairs:,} point-neighbor "
            f"pairs; the limit is {MAX_PAIRS:,}. One-hot and yes/no columns cause this: "
            "leave them out, add measured columns, or use fewer rows."
        )


def check_unfolded_pairs(pairs: int) -> None:
    if pairs > MAX_PAIRS:
        raise InputError(
            f"With its piles unfolded, this trace has {pairs:,} point-neighbor pairs; the limit "
            f"is {MAX_PAIRS:,}. Use to_frame(), or point(label).neighbors for one row."
        )


def check_sweep(rows: int, ks: int) -> None:
    if rows * ks > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows × {ks:,} values of k make {rows * ks:,} scores; "
            f"the limit is {MAX_CELLS:,}. Use fewer values of k."
        )
