"""The pages as they arrive, before Python has started. Each already shows an example."""

from collections.abc import Iterable, Mapping

from lofedu.lesson.exercises import FEWEST_POINTS, MOST_POINTS
from lofedu.metrics import NAMES, POWERS
from lofedu.render.escape import for_xml
from lofedu.scores.verdict import DEFAULT_CUTOFF
from lofedu.site import calculator, practice
from lofedu.site.forms import box, button, menu
from lofedu.site.links import to_link
from lofedu.site.template import MENU, MESSAGE, page, playground

WHAT_LOF_IS = (
    "The Local Outlier Factor (LOF) compares how crowded it is around a point with how crowded "
    "it is around its nearest neighbors.",
    "A score near 1 means that the point fits in, and a score of 3 means that its neighbors lie "
    "in spots three times as dense.",
    "Because each point is judged by its own surroundings, LOF finds outliers that no single "
    "limit on distance can find.",
)
OFFERS = {
    "playground.html": "Drag points, change k, and follow the six steps of the calculation.",
    "calculator.html": "Paste your own table. See which rows stand out, and why.",
    "practice.html": "Work out a score by hand. If you slip, you are told where.",
    "course/index.html": "Read ten short lessons, from the first idea to a real audit.",
}
SCALES = {
    "auto": "automatic",
    "none": "none (as given)",
    "standard": "standard",
    "robust": "robust",
}


def start_page() -> str:
    picture = playground(to_link({"controls": [], "step": None, "height": 520}))
    offers = "".join(
        f'<a href="{path}"><h2>{MENU[path]}</h2><p>{text}</p></a>' for path, text in OFFERS.items()
    )
    content = f"""
<div class="hero">
<div><h1>Which point does not belong?</h1><p>{"</p><p>".join(WHAT_LOF_IS)}</p>
<a class="button primary" href="playground.html">Open the Playground</a>
<a class="button" href="course/index.html">Start the course</a></div>
<div>{picture}<p class="note">Drag any point, and watch its score. The data is simulated.</p></div>
</div>
<div class="offers">{offers}</div>"""
    return page("index.html", "The Local Outlier Factor, step by step", content, "live.js")


def playground_page() -> str:
    words = "Drag a point. The address of this page always leads back to what you see."
    content = _heading("Playground", words, button("copy", "Copy link"))
    return page("playground.html", "Playground", content + MESSAGE + playground(None), "live.js")


def calculator_page() -> str:
    example = calculator.answer({"action": "fruit", "fields": dict(calculator.USUAL)})
    parts = _parts(example["html"])
    words = (
        "Paste rows from a spreadsheet, or drop a CSV or Excel file. The results follow at once."
    )
    content = f"""{_heading("Calculator", words)}
<form data-page="calculator" data-most-bytes="{calculator.MOST_BYTES}" autocomplete="off">
<div class="card">
<label>Your table<textarea name="text" wrap="off" spellcheck="false">
{"&#10;".join(map(for_xml, example["values"]["text"].splitlines()))}</textarea></label>
<label>Or a file<input type="file" name="file"></label>
<p class="note">Examples: {button("fruit", "simulated fruit", "example")} ·
{button("exercise", "hand exercise", "example")}</p>
<div class="fields">
{box("k", "Neighbors (k)", hint="automatic", mode="numeric")}
{menu("metric", "Metric", _named(NAMES))}
{box("p", "Power (p)", hint="such as 3", mode="decimal")}
{menu("scale", "Scaling", SCALES)}
{menu("rule", "Flag by", _named(["cutoff", "contamination"]))}
{box("cutoff", "Scores above", hint=str(DEFAULT_CUTOFF), mode="decimal")}
{box("contamination", "Share of the rows", hint=calculator.USUAL_SHARE, mode="decimal")}
</div>
<details><summary>How to read the table</summary><div class="fields">
{box("id", "Names (--id)", hint="automatic")}
{box("columns", "Columns (--columns)", hint="automatic")}
{box("header_row", "Header (--header-row)", hint="automatic", mode="numeric")}
{menu("decimal", "Decimal mark", {"": "automatic", ".": "point", ",": "comma"})}
{box("sheet", "Sheet of a workbook", hint="automatic")}
{box("encoding", "Encoding of a file", hint="automatic")}
</div></details>
<p class="note">It takes up to {calculator.MOST_ROWS:,} rows, {calculator.MOST_CELLS:,} numbers and
{calculator.MOST_BYTES // 10**6}&nbsp;MB.</p>
</div>
<div>{MESSAGE}<div class="results">
<div class="heading"><div role="status">{parts["outcome"]}</div>
<div class="actions">{button("html", "Download report")}{button("csv", "Download CSV")}</div></div>
<div class="pair">{parts["picture"]}
<fieldset aria-label="Rows by score. Choose one to have it explained.">
<div class="finder"><input name="find" type="search" aria-label="Find a row"
placeholder="Click a row, or find one by name"><b>LOF</b></div>{parts["rows"]}</fieldset></div>
{parts["notes"]}{parts["explanation"]}
</div></div>
</form>"""
    return page("calculator.html", "Calculator", content, "form.js")


def practice_page() -> str:
    parts, first = practice.everything(practice.first_exercise()), practice.FIRST
    words = "Take pencil and paper. Each answer is checked when you press Enter or leave its box."
    content = f"""{_heading("Practice", words)}
<form data-page="practice" id="sheet" autocomplete="off">
<div class="card"><div id="task">{parts["task"]}</div>
<details><summary>Choose another kind of exercise</summary><div class="fields">
{menu("points", "Points", _named(range(FEWEST_POINTS, MOST_POINTS + 1)), first["points"])}
{menu("k", "Neighbors (k)", _named(range(2, MOST_POINTS - 1)), first["k"])}
{menu("metric", "Metric", _named(POWERS), first["metric"])}
{menu("ties", "With a tie", _named(["no", "yes"]))}
{box("exercise", "Exercise number", first["exercise"], mode="numeric")}
</div></details></div>
<div>{MESSAGE}<div class="results"><ol id="steps">{parts["steps"]}</ol>
<div class="actions">{button("check", "Check all", "primary")}
{button("solve", "Show the solution")}{button("next", "Next exercise")}</div>
<div id="solution"></div></div></div>
</form>"""
    return page("practice.html", "Practice", content, "form.js")


def licenses_page(texts: Mapping[str, str]) -> str:
    folds = "".join(
        f"<details><summary>{for_xml(name)}</summary>"
        f"<pre>{'&#10;'.join(map(for_xml, text.expandtabs().splitlines()))}</pre></details>"
        for name, text in texts.items()
    )
    content = f"""<article><h1>Licenses</h1>
<p>This site runs lofedu on Pyodide, which is Python built for the browser with Emscripten and musl.
The source of Pyodide is at github.com/pyodide/pyodide. These are the licenses of that runtime and
of the libraries that come with it.</p>{folds}</article>"""
    return page("licenses.html", "Licenses", content)


def _heading(title: str, words: str, beside: str = "") -> str:
    return f'<div class="heading intro"><h1>{title}</h1><p>{words}</p>{beside}</div>'


def _parts(contents: Mapping[str, str]) -> dict[str, str]:
    return {name: f'<div id="{name}">{content}</div>' for name, content in contents.items()}


def _named(options: Iterable[object]) -> dict[str, str]:
    return {str(option): str(option) for option in options}
