"""The organisers' audit log. Signals log saves and deletions of watched rows; other changes call `log.record`."""
