"""APEChecker (Fan et al., ASE 2018): finds async errors in the bytecode, and then makes them happen."""
