"""Drivers of the programs that pendsweep is compared with."""
