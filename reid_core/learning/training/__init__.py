"""Trains a method's network on named animals."""
