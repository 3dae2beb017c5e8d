"""De-biased coefficients, intervals and tests from a penalised fit of any `Outcome`.

outcome.py    what a model must supply
design.py     what is known of the columns, whatever the outcome
refits.py     chooses the fit to start from
theta.py      one step from it, to a normal estimate of a gain times the true coefficients
sandwich.py   that step's error, where rows are weighted or clustered
scores.py     tests of rare and skewed columns, in closed form; profiles.py, by refits
joint.py      one test for the columns of a factor
intervals.py  puts these together, and says what is withheld
"""
