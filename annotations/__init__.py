"""What people add to a catalog, and the formats that carry it to other tools."""
