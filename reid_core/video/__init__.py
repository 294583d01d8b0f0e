"""Animals in clips: following them, choosing their best frames, voting on who they are, and drawing their names."""
