"""One search: forward from the inputs with equal values merged, and back from the answer."""
