"""The Django site. Its modules are private: programs rely on what docs/interfaces.md lists."""
