"""One population in one folder: the record (SQLite), the gallery (LanceDB) and the jobs between them."""
