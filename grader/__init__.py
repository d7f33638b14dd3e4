"""Source and problem in, report out."""
