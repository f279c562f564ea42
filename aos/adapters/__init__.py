"""The controller inside other libraries. Import the one you need: `aos.adapters.alns`, `.pymoo` or `.deap`."""
