"""Times each feature through each interface, with peers beside it: `make benchmark`."""
