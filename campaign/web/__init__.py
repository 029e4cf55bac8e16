"""The pages: each view authorises, then calls a query or a service."""
