"""Models that are stated as a replicated action, and the search for their physical solution.

    symmetric.py   the symmetric solutions that the flow of the equations reaches, and which of them dominates
    breaking.py    from each of those, one step of breaking after another, for as long as the free energy rises
    ascent.py      the greatest free energy near one start, over the overlaps and the block sizes

A search only chooses among solutions. The driver then solves and confirms the one that is chosen.
"""
