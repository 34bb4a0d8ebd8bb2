"""What is hashed and signed, to the byte. docs/audit.md specifies it."""
