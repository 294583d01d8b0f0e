"""Ultralytics' YOLO networks and losses, trained and run by Resight's own loop. Only `recipe` loads without torch."""
