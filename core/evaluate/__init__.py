"""How well a model's scores tell the classes apart."""
