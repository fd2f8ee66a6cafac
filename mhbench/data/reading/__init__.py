"""From a parsed table to a `Dataset`: what its columns are, and what is odd about them."""
