"""Counting what a kernel does: instructions, lanes, sectors, bank conflicts and atomics."""
