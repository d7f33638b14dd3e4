"""A module for each family of instructions: its handlers, and the decoders that choose among them."""
