"""The web site. It runs this same package in the visitor's browser, under Pyodide.

When the site is built:
build       gathers all files and writes them into a folder
runtime     fetches Pyodide and its wheels; bytecode compiles them
template    what every page has: the head, the menu and the footer
pages       the start page, the Playground, the calculator, the practice page and the licenses
course      the notebooks as pages

In the browser, with NumPy alone:
answers     takes each message from a page to one of the next three
playgrounds, calculator, practice
results     what the calculator shows; fruit.csv is its example, which is simulated
forms       the fields of a form, and the reply to a change in one
links       a page's state in the address, after the #
static/     the style, and the scripts that draw and forward input
"""
