"""Arithmetic that several instruction families share."""
