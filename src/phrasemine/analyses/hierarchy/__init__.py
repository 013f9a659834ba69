"""The phrase hierarchy of Paynter, Nevill-Manning and Witten, and the text under it."""
