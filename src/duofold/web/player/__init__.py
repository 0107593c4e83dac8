"""The `<duo-fold>` element, and the data that it plays."""
