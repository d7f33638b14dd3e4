"""`warpboard bench`: the figures of docs/performance.md, measured on this machine."""
