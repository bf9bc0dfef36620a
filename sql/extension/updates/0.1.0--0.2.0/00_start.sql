\echo Use "ALTER EXTENSION graticule UPDATE" to load this file. \quit
