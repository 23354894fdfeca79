"""Paying for Pro through Stripe. This app is installed, and imported, only when Stripe is configured."""
