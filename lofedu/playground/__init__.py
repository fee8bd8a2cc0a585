"""The Playground. Python computes every value; the scripts in static/ draw and forward input.

board     the points and settings, and the edits to them
view      what is looked at: the point, the step and the controls on show
steps     the words, numbers and shapes of each step
palette   the color and ring of each score
frames    what is sent to the page
picture   a still picture, for where no kernel runs
widget    the Playground itself, which joins these
"""

from lofedu.playground.widget import Playground

__all__ = ["Playground"]
