"""Networks as arrays: the compiled kernel, fitting, symmetry and distance."""
