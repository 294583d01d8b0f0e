"""From features to ranked candidates, and the evidence for each."""
