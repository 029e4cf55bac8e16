import os
from urllib.request import getproxies_environment

_LOOPBACK = "localhost,127.0.0.1,::1,[::1]"  # some libraries compare an IPv6 address with its brackets


def bypass_proxy_for_loopback() -> None:
    """Add this machine to no_proxy, which every HTTP library reads. A proxy would look for it on its own machine."""
    proxies = getproxies_environment()
    exempt = proxies.pop("no", "")
    # With no proxy in the environment, no_proxy would hide the one in the settings of macOS or Windows.
    if proxies and exempt != "*":
        os.environ["no_proxy"] = f"{exempt},{_LOOPBACK}".lstrip(",")  # lower case takes precedence
