import os

# Test files run side by side, and a pool of threads in each would only spin.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
