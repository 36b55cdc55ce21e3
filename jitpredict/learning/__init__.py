"""Estimators, their tuning and their evaluation."""
