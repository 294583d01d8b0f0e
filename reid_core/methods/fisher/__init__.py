"""Fisher vectors of learned pattern patches."""
