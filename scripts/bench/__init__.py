"""Benchmarks of pendsweep. Only the peers need more than the standard library."""
