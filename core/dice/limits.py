"""What a request may ask for. Each limit sits above what any game needs."""

# Short enough that parsing is instant and that a refusal can quote the place.
MAX_CHARACTERS = 1_000

# Every stage walks the tree by recursion, and must stay far from Python's own limit.
MAX_NESTING = 50

# As many as a message has buttons, so that a panel can have one for each.
MAX_PARTS = 25

MAX_REPEATS = 100

# For the whole request. A die that explodes or is rerolled counts as its expected rolls.
MAX_DICE = 10_000

MAX_SIDES = 1_000_000

# Below 2**53, so that a total survives any JSON reader.
MAX_TOTAL = 10**15
