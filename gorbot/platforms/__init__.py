"""The places where people play. `seam` says what each must do, and nothing above this package knows which is in use."""
