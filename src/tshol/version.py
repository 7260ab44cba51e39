"""The version, apart from the package's front, so that any layer may import it."""

VERSION = "0.2.0"
