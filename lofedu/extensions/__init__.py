"""Relatives of LOF."""
