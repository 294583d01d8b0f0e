"""Streamlit components, each plain JavaScript with no build step."""
