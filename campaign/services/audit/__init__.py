"""The organisers' audit log. Saving or deleting a watched row is logged by itself; other changes call `log.record`."""
