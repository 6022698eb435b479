"""What needs no toolkit to be understood: periods, and the kind of answer."""
