"""From what a user asks for to finished files: which outputs to write, and writing them."""
