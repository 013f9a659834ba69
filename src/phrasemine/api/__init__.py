"""What a user can call, with which options. It delegates, and imports each analysis late."""
