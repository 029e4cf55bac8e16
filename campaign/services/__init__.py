"""Services make every write, with its transaction and its rules. A broken rule raises ValidationError."""
