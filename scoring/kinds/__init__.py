"""What a kind of task declares, and how kinds are found."""
