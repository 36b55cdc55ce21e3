"""Fault-prone files: learnt from earlier snapshots and the fixes that followed them."""
