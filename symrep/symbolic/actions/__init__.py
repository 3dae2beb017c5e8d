"""From a replicated action to a `System`, at any number of steps of symmetry breaking.

    action --replicas.py--> matrices and factors --saddle.py--> its limit n -> 0, its slopes and its equations
           --replicon.py--> its stability --cascade.py--> nested averages --system.py--> a System

A factor is what is left of one spin or one pattern once the replicas are decoupled. It stays a symbol, with known
derivatives, until the last stage. So the algebra never meets a nest of averages.
"""
