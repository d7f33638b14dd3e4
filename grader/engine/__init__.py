"""The PTX engine. It runs `solve`, simulated kernels and `sequential.c`, a warp at a time."""
