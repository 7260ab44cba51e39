"""Particles, verb stems and numbers."""
