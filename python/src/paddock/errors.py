"""What the package raises."""


class Error(Exception):
    """simcore cannot be started or reached, or the connection to it is over."""


class Refused(Error):
    """simcore has refused a request. The connection stays usable."""
