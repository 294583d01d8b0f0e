"""A residual network on the whole pattern, trained with the angular softmax loss."""
