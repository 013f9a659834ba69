"""Which words may stand at a phrase's edge. Each function takes traits, or arrays of them."""

from typing import Any

from phrasemine.lang.lexicon import AUXILIARY, FUNCTION, NEGATION, PARTICLE
from phrasemine.runtime.kernels import formula


@formula
def is_content_word(traits: Any) -> Any:
    """It may stand at either edge, whatever is beside it."""
    return traits & FUNCTION == 0


@formula
def may_open(first: Any, before_negation: Any) -> Any:
    """A negation may too, and so may the auxiliary before one: "does not work"."""
    is_negating = (first & NEGATION != 0) | ((first & AUXILIARY != 0) & before_negation)
    return is_content_word(first) | is_negating


@formula
def may_close(last: Any, after_content: Any) -> Any:
    """A particle may too, after a content word: "gave up"."""
    return is_content_word(last) | ((last & PARTICLE != 0) & after_content)
