"""Submissions: their record, the queue, the worker and live progress."""
