"""What to read first in a change, and what a release ships."""
