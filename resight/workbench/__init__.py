"""The browser app. `state` knows no Streamlit, `parts` are pieces of screens, and `screens` put them together."""
