"""Filters, and the ledger of what they set aside."""
