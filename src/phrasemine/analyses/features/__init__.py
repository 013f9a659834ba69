"""The index's words and phrases as features for other libraries."""
