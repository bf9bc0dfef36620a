"""A GeoDjango database backend for Graticule. Set ENGINE to this package."""
