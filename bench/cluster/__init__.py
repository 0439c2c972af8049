"""The cluster benchmark. As a package, its modules do not clash with those one folder up."""
