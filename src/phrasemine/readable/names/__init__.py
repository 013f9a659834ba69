"""Names, told by their capitals, their neighbours and the collection's counts."""
