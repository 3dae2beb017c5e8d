"""The built-in models: each a free energy and a simulator."""
