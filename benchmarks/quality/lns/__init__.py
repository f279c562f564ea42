"""Large neighbourhood searches on the instances of the ALNS package's examples, with operators of our own."""
