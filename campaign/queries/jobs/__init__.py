"""The state of the job queue and of the processes that serve it."""
