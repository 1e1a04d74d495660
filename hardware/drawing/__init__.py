"""Everything in pictures/, drawn from the CAD and the circuit."""
