"""Limits and thresholds that more than one stage goes by. This imports nothing, not even NumPy."""

RING_SIZE, MAX_RING_SIZE = 65_536, 1 << 24
ROWS, MAX_ROWS = 32_768, 1 << 20
SHORT_LOOP = 32  # below this length, entering an inner loop costs about as much as running it
LARGE_LOOP = 32_768
SMALL_CALL = 1024  # elements: up to here, a call costs about as much as its work
LARGE_PRODUCT = 32  # With a shorter side, the time of a matrix product is not its kernel's.
FEWEST_SAMPLES = 4  # in a trace; fewer would say more of chance than of the program
