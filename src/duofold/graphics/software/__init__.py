"""What only Mesa's llvmpipe wants. It draws the same picture; docs/architecture.md gives the reason for each trick."""
