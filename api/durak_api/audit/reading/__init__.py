"""Reading records, receipts and public keys from files as people save them."""
