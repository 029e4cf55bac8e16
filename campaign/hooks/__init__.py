"""The registries through which the core calls plug-ins. A plug-in's `hooks` module fills them at start-up."""
