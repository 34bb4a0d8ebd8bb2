"""The rules themselves, one chapter to a file. docs/rules.md is made from them."""
