"""What every page has: the head, the menu and the footer. And the place of a live Playground."""

from lofedu import __version__
from lofedu.render.escape import for_xml
from lofedu.render.palette import LIGHT
from lofedu.site.playgrounds import opened

MENU = {
    "playground.html": "Playground",
    "calculator.html": "Calculator",
    "practice.html": "Practice",
    "course/index.html": "Course",
}
# The browser itself then refuses other hosts, and any script inside the markup.
# No script of the site uses eval, but the tools that drive a browser in tests do.
POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'"
)
PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title} · lofedu</title>
<link rel="icon" href="{root}static/icon.svg">
<link rel="stylesheet" href="{root}static/site.css">
<script src="{root}static/theme.js"></script>
{script}
</head>
<body class="{kind}-page">
<header class="top">
<a class="brand" href="{root}index.html"><img src="{root}static/icon.svg" alt="">lofedu</a>
<nav aria-label="Pages">{menu}</nav>
<button id="theme" type="button" aria-label="Switch between light and dark"></button>
</header>
<main>
{content}
</main>
<footer class="bottom">
<p>Everything is calculated in your browser. Your data is not sent anywhere.</p>
<p>lofedu {version} · <a href="{root}licenses.html">Licenses</a></p>
</footer>
{loading}
</body>
</html>
"""
LOADING = (
    '<div id="loading" role="status"><span>Starting Python in your browser…</span>'
    '<progress aria-label="Loading"></progress>'
    "<noscript>This needs JavaScript, which is switched off.</noscript></div>"
)
MESSAGE = '<p id="message" role="alert"></p>'


def page(path: str, title: str, content: str, script: str = "") -> str:
    """All addresses are relative, so that the site works in any folder of a server."""
    root, section = "../" * path.count("/"), _section(path)
    here = ' aria-current="page"'
    menu = "".join(
        f'<a href="{root}{target}"{here * (_section(target) == section)}>{name}</a>'
        for target, name in MENU.items()
    )
    return PAGE.format(
        policy=POLICY,
        title=for_xml(title),
        root=root,
        script=f'<script type="module" src="{root}static/{script}"></script>' if script else "",
        kind=section,
        menu=menu,
        content=content,
        version=__version__,
        loading=LOADING if script else "",
    )


def playground(link: str | None) -> str:
    """A still picture that comes to life. With None, the page's own address holds the state."""
    still = opened(link or "").to_svg()
    for name, color in LIGHT._asdict().items():
        still = still.replace(f'="{color}"', f'="var(--{name})"')
    source = "" if link is None else f' data-link="{for_xml(link)}"'
    return f'<div class="live"{source}>{still}</div>'


def _section(path: str) -> str:
    return path.split("/")[0].removesuffix(".html")
