"""Compare metaheuristics fairly at tuning Extreme Learning Machines."""

import lazy_loader

# The names are those of __init__.pyi. Each is imported on first use, so that the command line and
# the workers start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
