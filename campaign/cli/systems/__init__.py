"""Calls a designer's system on their own machine: a Python function, a command or an HTTP endpoint."""

from campaign.cli.systems.arguments import add_system_arguments, system_from
from campaign.cli.systems.calling import Reply, System, UnusableSystemError
from campaign.cli.systems.progress import with_progress

__all__ = ["Reply", "System", "UnusableSystemError", "add_system_arguments", "system_from", "with_progress"]
