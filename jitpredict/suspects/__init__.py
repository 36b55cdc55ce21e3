"""Which commit of a range caused a failure."""
