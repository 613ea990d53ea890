"""Going over an order: correcting it, checking it, and adding a piece to it."""
