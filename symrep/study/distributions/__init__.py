"""The laws of a model's quantities at one point, such as that of a fitted coefficient, beside a simulation's."""
