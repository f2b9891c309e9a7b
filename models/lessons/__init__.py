"""From a batch of scenes to the losses of a pair of networks."""
