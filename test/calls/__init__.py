"""Each function of the extension gives the same answers however SQL calls it."""
