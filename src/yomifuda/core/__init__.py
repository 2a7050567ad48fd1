"""What every layer shares: errors, array types, progress, threads and compiled kernels."""
