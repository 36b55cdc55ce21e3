"""What all output shares: the console, and text from git made safe for where it is written."""
