"""The built-in models. Each is a folder, whose `model.py` declares it."""

# The word on the command line -> the name of its class, and what `symrep --help` says of it.
BUILT_IN = {
    "ising": ("Ising", "l1-regularised selection of an Ising model's graph"),
    "cox": ("Cox", "penalised Cox regression"),
    "glm": ("GLM", "penalised M-estimation with any loss"),
    "bayes": ("Bayes", "the least error that any estimator can have, and that of message passing"),
    "spins": ("Spins", "spin glasses, associative memories and perceptrons, from their Hamiltonian"),
}
