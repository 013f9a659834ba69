"""Kernels, threads, memory, progress, limits and errors."""
