"""Mutants: correct CUDA with one plausible mistake put in, to test the cases and the grader."""

from grader.mutation.mutant import Mutant, Operator
from grader.mutation.operators import mutate

__all__ = ["Mutant", "Operator", "mutate"]
