"""Doing the runs that a store lacks, on this machine or on a cluster."""
