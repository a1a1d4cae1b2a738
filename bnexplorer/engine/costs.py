"""What the engine's steps take, in seconds on one core. Only their ratios choose between routes."""

SECONDS_PER_ENTRY = 0.7e-9
SECONDS_PER_PRODUCT = 0.1e-9
PLANNING_SECONDS_PER_NODE = 50e-6
COST_OF_LOGS = 15
"""How many times slower a tree is for a row whose probability is too small for a float."""

# Elimination within each row's islands of blanks.
START_SECONDS = 6e-3
SECONDS_PER_CELL = 25e-9
SECONDS_PER_BLANK = 400e-9
SECONDS_PER_READ = 8e-9
SECONDS_PER_DIGIT = 12e-9
