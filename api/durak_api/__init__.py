"""Everything in the Durak engine that touches the outside."""
