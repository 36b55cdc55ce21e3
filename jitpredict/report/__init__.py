"""One offline page for whoever decides whether to adopt the gate."""
