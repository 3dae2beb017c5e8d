"""A free energy's equations as an author would write them. Nothing here enters what the solver computes.

    system -> algebra/ (proximal maps, closed forms, solving) -> glossary.py (names) -> writing/ (text, LaTeX)

`derivation.py` runs those stages, and `reading.py` takes the text back to SymPy.
"""
