"""What pages claim about the code, and the evidence for or against it."""
