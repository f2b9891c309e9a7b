"""What Dutch and Kabloosh share: four cards face down, a deck, a discard pile and powers."""
