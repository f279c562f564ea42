"""The controller inside other libraries. Import one of `aos.adapters.alns`, `.pymoo` or `.deap`."""
