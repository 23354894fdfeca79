"""Stand-ins for the four cloud providers, which hold the product to what each one documents."""
