"""What one request may ask for."""

ROWS = 1_000
CSV_ROWS = 100_000
CHARACTERS = 2_000  # of a query or any other parameter
PARAMETERS = 100
PREFIX_TERMS = 5_000
BODY_BYTES = 5_000_000
UPLOAD_BYTES = 2_000_000_000
# The most for the options that multiply the work.
OPTIONS = {"words": 200, "depth": 3, "feedback": 100, "near": 1_000, "cutoff": 1_000}
WAITING_QUICK = 256
WAITING_SLOW = 8
SECONDS = 300
QUICK_SECONDS = 0.08
JUDGED_QUERIES = 1_000
