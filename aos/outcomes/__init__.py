"""What came of a try: the reward for its movement, its work in seconds, and the next intensity."""
