"""What one request may ask for."""

ROWS, CSV_ROWS = 1_000, 100_000
CHARACTERS = 2_000  # of a query or any other parameter
PARAMETERS = 100
PREFIX_TERMS = 5_000
BODY_BYTES, UPLOAD_BYTES = 5_000_000, 2_000_000_000
# The most for the options that multiply the work.
OPTIONS = {"words": 200, "depth": 3, "feedback": 100, "near": 1_000, "cutoff": 1_000}
WAITING_QUICK, WAITING_SLOW = 256, 8
SECONDS, QUICK_SECONDS = 300, 0.08
JUDGED_QUERIES = 1_000
