"""The Playground. Python computes every value; the scripts in static/ draw and forward input.

two_columns  the user's data as the two columns that a screen can show
short_names  labels that fit, and still differ
projection   where a row is drawn
experiment   the points, the settings that score them, and the edits to both
view         what is looked at: the point, the step and the controls on show
frames       what is sent to the page
screen       the parts that the page holds
still        a still picture, for where no Python runs
saving       the whole state as plain data, and as code
controller   answers the page's requests; like all the above, it needs NumPy alone
widget       the controller in a notebook: `lofedu.Playground`
"""
