"""What makes a game checkable offline: the hash chain, signatures, records, the verifier."""
