"""How the engine's Python becomes machine code: Numba compiles it once, and the result is cached."""
