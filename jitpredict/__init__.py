"""Just-in-time defect prediction for git."""

__version__ = "0.1.0"
