"""A package, so that its tests share each browser and close it before other tests run."""
