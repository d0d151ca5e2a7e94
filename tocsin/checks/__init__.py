"""What must hold for Tocsin to work. A process checks some at its start, `tocsin doctor` all."""
