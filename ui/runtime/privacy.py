"""Keeps the server from contacting any other host."""

from streamlit import net_util


def stop_address_lookups() -> None:
    """Streamlit asks a public service for this machine's address when a foreign page knocks.

    No setting turns that off. Hosts that should be let in are named in the configuration instead.
    """
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
