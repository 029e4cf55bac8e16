"""The contract for kinds of task, their options, and the registry that finds them."""
