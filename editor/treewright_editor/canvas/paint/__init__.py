"""Painting a laid-out tree."""
