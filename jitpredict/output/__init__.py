"""Verdicts as text, JSON and CI formats."""
