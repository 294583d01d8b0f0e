"""Pretrained networks: fetching them, and running them on this machine."""
