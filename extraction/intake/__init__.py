"""Taking files into the portal, from `muutto add` or from an upload."""
